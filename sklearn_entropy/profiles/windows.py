"""Measure the windows of an encoded batch, a bounded number at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_scalar

from ..encoding.alphabets import Alphabet
from ..encoding.encoder import Batch, Text, letter_positions
from ..kernels.letters import letter_counts
from ..kernels.partitions import key_terms
from ..kernels.spectrum import MAX_K
from ..kernels.windows import window_entropies, window_keys, word_ids
from ..ranks.composition import composition_log_ranks, null_compositions
from ..ranks.ranking import OUTPUTS, as_output, bits, grouped, uniform_log_ranks
from ..ranks.uniform import check_setting

KMER_MEASURES = ("shannon", "renyi", "tsallis")
MEASURES = (*OUTPUTS, *KMER_MEASURES)
NULLS = ("uniform", "composition")
CHUNK_LETTERS = 1 << 17


class Windows(NamedTuple):
    """Consecutive windows. ``starts`` and ``ends`` count the letters of each row, gaps aside."""

    rows: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    values: NDArray[np.float64]


@dataclass(frozen=True)
class Scanner:
    alphabet: Alphabet
    window: int
    step: int
    measure: str = "log_ratio"
    n: int = 1
    null: str = "uniform"
    k: int = 1
    q: float = 2.0

    def __post_init__(self) -> None:
        for name, most in (("window", 10**8), ("step", 10**9), ("n", None), ("k", MAX_K)):
            check_scalar(getattr(self, name), name, Integral, min_val=1, max_val=most)
        check_scalar(self.q, "q", Real, min_val=0)
        for name, options in (("measure", MEASURES), ("null", NULLS)):
            if getattr(self, name) not in options:
                raise ValueError(f"{name} must be one of {', '.join(options)}. Got {getattr(self, name)!r}.")
        if self.measure in OUTPUTS:
            if self.k != 1:
                raise ValueError(f"k is for the k-mer entropies. Set the tuple size of {self.measure!r} with n.")
            check_setting(self.window, self.n, self.alphabet.size, "window")
        elif self.n != 1:
            raise ValueError(f"n is for the rank ratio. Set the k-mer size of {self.measure!r} with k.")
        elif np.isnan(self.q) or (self.measure == "tsallis" and np.isinf(self.q)):
            raise ValueError(f"q={self.q} does not give a {self.measure} entropy.")

    def count_windows(self, lengths: NDArray[np.int64]) -> NDArray[np.int64]:
        """A row shorter than the window gets one window of its own length."""
        return np.maximum(lengths - self.window, 0) // self.step + 1

    def scan(self, batch: Batch) -> Iterator[Windows]:
        lengths, step = batch.lengths, self.step
        first_window = np.r_[0, np.cumsum(self.count_windows(lengths))]
        nulls = None
        if self.null == "composition" and self.measure in ("log_ratio", "ratio"):
            weights = null_compositions(letter_counts(*batch, self.alphabet.size))
            nulls = np.unique(weights, axis=0, return_inverse=True)
        at_once = max(CHUNK_LETTERS, 4 * self.window) // step + 1
        for first in range(0, first_window[-1], at_once):
            last = min(first + at_once, first_window[-1])
            low, high = np.searchsorted(first_window, [first, last - 1], "right")
            sizes = np.diff(np.clip(first_window[low - 1 : high + 1], first, last))
            rows = np.repeat(np.arange(low - 1, high), sizes)
            starts = (np.arange(first, last) - first_window[rows]) * step
            widths = np.minimum(lengths[rows], self.window)
            places = batch.offsets[rows] + starts
            codes = batch.codes[places[0] : places[-1] + widths[-1]]
            if self.measure in KMER_MEASURES:
                values = self._kmer_entropies(codes, places - places[0], widths)
            else:
                values = self._ranks(codes, places - places[0], widths, rows, nulls)
            yield Windows(rows, starts, starts + widths, values)

    def _kmer_entropies(self, codes: NDArray, starts: NDArray, widths: NDArray) -> NDArray[np.float64]:
        q = 1.0 if self.measure == "shannon" else float(self.q)
        words = word_ids(codes, int(self.k), self.alphabet.size)
        values = window_entropies(*words, starts, widths, int(self.k), q, self.measure != "tsallis")
        if not values.all():
            usable = np.r_[0, np.cumsum(codes < self.alphabet.size)]
            values[usable[starts + widths] == usable[starts]] = np.nan
        return values

    def _ranks(
        self, codes: NDArray, starts: NDArray, widths: NDArray, rows: NDArray, nulls: tuple[NDArray, NDArray] | None
    ) -> NDArray[np.float64]:
        n, m = int(self.n), int(self.window // self.n)
        keys, n_tuples = window_keys(*word_ids(codes, n, self.alphabet.size), starts, widths, n, key_terms())
        if self.measure == "entropy":
            return bits(keys, n_tuples)
        if nulls is None:
            return as_output(uniform_log_ranks(keys, n_tuples, m, self.alphabet.size**n), self.measure)
        compositions, null_of_row = nulls
        log_ranks = np.full(keys.size, np.nan)
        for label, where in grouped(null_of_row.ravel()[rows] * (m + 1) + n_tuples):
            null, size = divmod(label, m + 1)
            if size >= 2:
                log_ranks[where] = composition_log_ranks(keys[where], size, m, n, tuple(compositions[null].tolist()))
        return as_output(log_ranks, self.measure)


class Coordinates:
    """Turns letter counts into places in the text as the user gave it, which may hold gaps."""

    def __init__(self, text: Text, batch: Batch, alphabet: Alphabet) -> None:
        gapped = np.flatnonzero((text.lengths != batch.lengths) & (batch.lengths > 0)).tolist()
        self.gapped = np.array(gapped, dtype=np.int64)
        self.positions = {row: letter_positions(text.rows[row], alphabet) for row in gapped}

    def of(self, rows: NDArray, starts: NDArray, ends: NDArray) -> tuple[NDArray, NDArray]:
        """``rows`` must be in ascending order."""
        if not self.positions:
            return starts, ends
        starts, ends = starts.copy(), ends.copy()
        for row in np.intersect1d(self.gapped, rows).tolist():
            span = slice(*np.searchsorted(rows, [row, row + 1]))
            starts[span], ends[span] = self.positions[row][starts[span]], self.positions[row][ends[span] - 1] + 1
        return starts, ends
