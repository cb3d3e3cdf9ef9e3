"""Simple facts about each row's letters."""

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel


@inline
def is_clean(codes: NDArray, n_letters: int) -> bool:
    """Whether there is no ambiguity code. It has no early exit, so that it vectorises."""
    highest = np.uint8(0)
    for i in range(codes.size):
        highest = max(highest, codes[i])
    return int(highest) < n_letters


@kernel
def has_letters(codes: NDArray, offsets: NDArray, n_letters: int) -> NDArray:
    """Whether each row has a usable letter."""
    found = np.zeros(offsets.size - 1, np.bool_)
    for row in range(found.size):
        for i in range(offsets[row], offsets[row + 1]):
            if codes[index(i)] < n_letters:
                found[row] = True
                break
    return found


def letter_counts(codes: NDArray, offsets: NDArray, n_letters: int) -> NDArray[np.int64]:
    return range_letter_counts(codes, offsets[:-1], offsets[1:], n_letters)


@kernel
def range_letter_counts(codes: NDArray, starts: NDArray, ends: NDArray, n_letters: int) -> NDArray:
    counts = np.zeros((starts.size, n_letters + 1), np.int64)
    for row in range(starts.size):
        for i in range(starts[row], ends[row]):
            counts[row, index(min(codes[index(i)], n_letters))] += 1
    return counts[:, :n_letters].copy()
