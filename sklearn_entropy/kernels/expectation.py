"""What k-mer entropies would be for random sequences like the given ones.

No formula covers every q, both strands and overlapping k-mers, so this averages over shuffles. They
are unbiased, and seeded by the composition, so a sequence always gets the same value.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .letters import letter_counts
from .sampling import random_like

LEAST_SHUFFLES, MOST_SHUFFLES = 2, 32


def expected_entropies(
    entropies: Callable[..., NDArray], codes: NDArray, offsets: NDArray, n_letters: int, k_max: int, canonical: bool
) -> NDArray[np.float64]:
    """``entropies(codes, offsets, k_max=...)`` gives (rows, q, k). At k = 1 the letters are drawn evenly."""
    compositions = letter_counts(codes, offsets, n_letters)
    if canonical:  # both strands must get the same shuffles
        a, c, g, t = compositions.T
        compositions = np.where(((a < t) | ((a == t) & (c < g)))[:, None], compositions[:, ::-1], compositions)
    # The entropy of a long sequence varies less between shuffles.
    shuffles = np.clip(512 // np.sqrt(np.diff(offsets) + 1), LEAST_SHUFFLES, MOST_SHUFFLES)
    for seed in range(int(shuffles.max(initial=1))):
        rows = np.flatnonzero(shuffles > seed)
        values = entropies(*random_like(codes, offsets, rows, compositions, seed, False), k_max=k_max)
        values[:, :, :1] = entropies(*random_like(codes, offsets, rows, compositions, seed, True), k_max=1)
        if seed == 0:
            first, excess = values, np.zeros_like(values)
        excess[rows] += values - first[rows]  # exactly 0 where no shuffle differs
    return first + excess / shuffles[:, None, None]
