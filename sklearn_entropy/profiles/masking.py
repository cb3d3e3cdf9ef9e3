"""Low-complexity intervals."""

import math

import numpy as np
from numpy.typing import NDArray

from ..encoding.encoder import Batch
from ..kernels.windows import repeated_span
from .windows import Scanner

Intervals = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]  # rows, starts, ends
WORD_RARITY = 1e6  # trimming looks for words that match by chance this seldom


def low_complexity_intervals(scanner: Scanner, batch: Batch, below: float, trim: bool) -> Intervals:
    """Merge the windows whose rank is below a probability. The scanner must measure ``log_ratio``."""
    parts = [
        _merge(*(column[windows.values < math.log10(below)] for column in windows[:3]))
        for windows in scanner.scan(batch)
    ]
    rows, starts, ends = _merge(*map(np.concatenate, zip(*parts, strict=True)))
    # A window is flagged when only a third of it is a repeat, so merged windows overhang on both sides.
    length = math.ceil(math.log(WORD_RARITY, scanner.alphabet.size))
    for i in range(rows.size if trim else 0):
        codes = batch.row(rows[i])[starts[i] : ends[i]]
        starts[i], ends[i] = np.add(starts[i], repeated_span(codes, length, scanner.window, scanner.alphabet.size))
    return rows, starts, ends


def _merge(rows: NDArray, starts: NDArray, ends: NDArray) -> Intervals:
    opens = np.ones(rows.size, bool)
    opens[1:] = (rows[1:] != rows[:-1]) | (starts[1:] > ends[:-1])
    return rows[opens], starts[opens], ends[np.roll(opens, -1)]
