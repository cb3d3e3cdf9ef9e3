"""The public profile function."""

from typing import Any

import numpy as np
import pandas as pd

from ..encoding.containers import as_strings
from ..encoding.encoder import choose_alphabet, encode, split
from .windows import Coordinates, Scanner


def entropy_profile(
    X: Any,
    window: int = 100,
    step: int | None = None,
    measure: str = "log_ratio",
    *,
    n: int = 1,
    null: str = "uniform",
    k: int = 1,
    q: float = 2.0,
    alphabet: str = "auto",
    ambiguous: str = "skip",
) -> pd.DataFrame:
    """Measure complexity in windows along each sequence.

    A window gets the value that the matching transformer gives for its letters alone. A sequence shorter
    than the window gets one window of its own length.

    Parameters
    ----------
    X : list, array, Series or one-column frame of sequences
        The sequences.
    window : int, default=100
        The number of letters in a window. For the rank ratio it is the block size T.
    step : int, optional
        The number of letters between starts. By default the windows do not overlap.
    measure : {"log_ratio", "ratio", "entropy", "shannon", "renyi", "tsallis"}, default="log_ratio"
        The first three are the outputs of :class:`EntropyRankTransformer`, on non-overlapping n-tuples.
        The others are entropies of overlapping k-mers.
    n : int, default=1
        The tuple size of the rank ratio.
    null : {"uniform", "composition"}, default="uniform"
        Rank among all words, as the paper does, or among random words of the sequence's composition.
    k : int, default=1
        The k-mer size of the k-mer entropies.
    q : float, default=2.0
        The entropic index of "renyi" and "tsallis".
    alphabet : {"auto", "dna", "protein"}, default="auto"
        "dna" covers RNA.
    ambiguous : {"skip", "raise"}, default="skip"
        Leave out words that hold an ambiguity code, or refuse such codes.

    Returns
    -------
    pandas.DataFrame
        One row for each window: ``row`` (the sequence's place in X), ``start``, ``end`` and ``value``.
        The window is ``sequence[start:end]`` of the sequence as given, gaps included.

    Examples
    --------
    >>> from sklearn_entropy import entropy_profile
    >>> entropy_profile(["AAAA--ACGT"], window=4, measure="shannon")
       row  start  end  value
    0    0      0    4    0.0
    1    0      6   10    2.0
    """
    if ambiguous not in ("skip", "raise"):
        raise ValueError(f"ambiguous must be 'skip' or 'raise'. Got {ambiguous!r}.")
    sequences = as_strings(X)
    letters = choose_alphabet(sequences, alphabet)
    scanner = Scanner(letters, window, window if step is None else step, measure, n, null, k, q)
    pieces = split(sequences)
    most = sum(int(scanner.count_windows(text.lengths).sum()) for text in pieces)
    places, values, filled = np.empty((3, most), np.int64), np.empty(most), 0
    for text in pieces:
        batch = encode(text, letters, ambiguous == "raise")
        coordinates = Coordinates(text, batch, letters)
        for windows in scanner.scan(batch):
            span = slice(filled, filled := filled + windows.rows.size)
            places[0, span], values[span] = windows.rows + text.first_row, windows.values
            places[1, span], places[2, span] = coordinates.of(*windows[:3])
    columns = zip(("row", "start", "end", "value"), (*places[:, :filled], values[:filled]), strict=True)
    profile = pd.DataFrame(dict(columns), copy=False)
    profile.attrs["measure"] = measure
    return profile
