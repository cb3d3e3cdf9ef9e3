"""Choosing among candidate windows."""

import numpy as np
from numpy.typing import NDArray

from .._jit import kernel
from .letters import is_clean


@kernel
def count_ambiguous(codes: NDArray, starts: NDArray, width: int, n_letters: int) -> NDArray:
    """The number of ambiguity codes in each window. The starts are a table with one contest in each row."""
    counts = np.zeros(starts.shape, np.int64)
    if not is_clean(codes, n_letters):
        for contest in range(starts.shape[0]):
            for i in range(starts.shape[1]):
                window = codes[starts[contest, i] : starts[contest, i] + width]
                found = 0
                for letter in window:
                    found += letter >= n_letters
                counts[contest, i] = found
    return counts
