"""Scratch memory, and how the spectra are written to it and read back."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import index, inline, signed

MAX_K = 64
PAD = MAX_K  # breaks before the text, so that looking k letters back needs no bounds check
SMALL = 64  # counts below this are tallied, larger ones listed
CELLS_PER_POSITION = 4
MAX_CELLS = 1 << 20  # the widest direct table
BUCKET = 1 << 11  # the least average size of a partition
FEW = 1 << 15  # so few positions that a count and an index share one cell
ZERO = signed(0)  # numba compiles a function once more for each literal argument


class Workspace(NamedTuple):
    """Scratch memory for one thread. Pages that a sequence does not need are never touched."""

    text: NDArray[np.uint8]
    positions: NDArray[np.uint32]
    keys: NDArray[np.uint32]
    tallied: NDArray[np.uint32]  # the positions as they stood when they were tallied
    pairs: NDArray[np.uint32]
    pair_changes: NDArray[np.int64]  # [k]: how many more pairs there are than at k - 1
    groups: NDArray[np.int32]
    twins: NDArray[np.uint32]  # rows of (position, key, how many)
    pyramid: NDArray[np.int32]
    buckets: NDArray[np.int32]
    table: NDArray[np.int32]
    totals: NDArray[np.int64]  # [k]: the number of k-mers
    small: NDArray[np.int64]  # [k, count]: the number of k-mers with that count, from 2 up
    small_top: NDArray[np.int64]
    large: NDArray[np.int32]  # [k, :n_large[k]]: one count for each frequent k-mer
    n_large: NDArray[np.int64]
    counts: NDArray[np.int64]  # the output of read_spectrum
    weights: NDArray[np.float64]


def make_workspace(longest: int, n_letters: int, k_max: int, canonical: bool) -> Workspace:
    size = (2 * longest + 1 if canonical else longest) + PAD
    most_large = size // SMALL + 2
    return Workspace(
        text=np.empty(size, np.uint8),
        positions=np.empty(size, np.uint32),
        keys=np.empty(size, np.uint32),
        tallied=np.empty(min(size, FEW), np.uint32),
        pairs=np.empty(min(size, FEW), np.uint32),
        pair_changes=np.zeros(k_max + 2, np.int64),
        groups=np.empty(size // 2 + 1, np.int32),
        twins=np.empty((size, 3), np.uint32),
        pyramid=np.empty(2 * min(MAX_CELLS, size * CELLS_PER_POSITION), np.int32),
        buckets=np.empty(2 * (size // BUCKET + n_letters), np.int32),
        table=np.empty((size // 2 + 2) * n_letters, np.int32),
        totals=np.zeros(k_max + 2, np.int64),
        small=np.zeros((k_max + 1, SMALL), np.int64),
        small_top=np.zeros(k_max + 1, np.int64),
        large=np.empty((k_max + 1, most_large), np.int32),
        n_large=np.zeros(k_max + 1, np.int64),
        counts=np.empty(SMALL + most_large, np.int64),
        weights=np.empty(SMALL + most_large, np.float64),
    )


@inline
def has_repeats(k: int, work: Workspace) -> bool:
    return work.small_top[index(k)] > 1 or work.n_large[index(k)] > 0


@inline
def read_spectrum(k: int, n_strands: int, work: Workspace) -> int:
    """Move level k into ``work.counts``, and the number of k-mers with each count into ``work.weights``.

    Returns the number of entries. A count may be listed more than once.
    """
    share = 1.0 / n_strands
    n, singles = 0, work.totals[k]
    for count in range(2, work.small_top[k] + 1):
        number = work.small[index(k), index(count)]
        work.small[index(k), index(count)] = 0
        work.counts[index(n)], work.weights[index(n)] = count, number * share
        n += number > 0
        singles -= count * number
    for i in range(work.n_large[k]):
        work.counts[index(n)], work.weights[index(n)] = work.large[k, i], share
        n += 1
        singles -= work.large[k, i]
    work.small_top[k] = work.n_large[k] = 0
    work.counts[index(n)], work.weights[index(n)] = 1, singles * share
    return n + (singles > 0)


@inline
def clear(array: NDArray, size: int) -> None:
    for i in range(size):
        array[i] = 0


@inline
def record(k: int, count: int, work: Workspace) -> None:
    if count < SMALL:
        work.small[index(k), index(count)] += 1
        work.small_top[index(k)] = max(work.small_top[index(k)], count)
    else:
        work.large[k, work.n_large[k]] = count
        work.n_large[k] += 1


@inline
def record_cells(k: int, cells: NDArray, count_bits: int, work: Workspace) -> None:
    """Add the counts in the low bits of these cells to level k. Nothing reads the tally of 0 and 1."""
    tally, mask, top = work.small[k], np.uint32((1 << count_bits) - 1), np.uint32(0)
    for i in range(cells.size):
        top = max(top, np.uint32(cells[i] & mask))
    if top < SMALL:
        for i in range(cells.size):
            tally[index(cells[i] & mask)] += 1
        work.small_top[k] = max(work.small_top[k], top)
    else:
        for i in range(cells.size):
            record(k, cells[i] & mask, work)
