"""How crops are drawn and chosen. The public augmenters are in ``augmenters``."""

from functools import partial
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_consistent_length, check_random_state, check_scalar

from ..encoding.containers import as_strings
from ..encoding.encoder import Batch, Text, decode
from ..kernels.crops import count_ambiguous
from ..kernels.sampling import draw_offsets, row_streams
from ..ranks.ranking import grouped
from .base import SequenceFeaturizer
from .parameters import integer, one_of, real

MOST_CANDIDATES = 1 << 15  # scored at a time
MOST_LETTERS = 1 << 24
UNMEASURABLE = 1e300  # the score in place of NaN


class Reach(NamedTuple):
    """Where each row's crops may start. Places count from the start of the batch."""

    first: NDArray[np.int64]
    centre: NDArray[np.int64]
    last: NDArray[np.int64]
    max_offset: NDArray[np.int64]

    def take(self, rows: NDArray[np.intp]) -> "Reach":
        """Some rows, as columns that broadcast over candidates."""
        return Reach(*(column[rows, None] for column in self))


class CropAugmenter(SequenceFeaturizer):
    """Base of the augmenters. A subclass says where crops start, for the rows longer than ``target_len``."""

    target_len: int
    _parameter_constraints = {**SequenceFeaturizer._parameter_constraints, "target_len": [integer(1, 10**9)]}

    def augment(self, X: Any, y: Any = None, n_crops: int = 16) -> tuple[NDArray, NDArray | None, NDArray[np.intp]]:
        """Cut several crops from each sequence. An augmenter that is not yet fitted is first fitted on X.

        Parameters
        ----------
        X : sequences
            The sequences.
        y : array-like, optional
            Their labels.
        n_crops : int, default=16
            Crops for each sequence. The first is the one that ``transform`` gives. With
            ``n_candidates="all"``, a sequence with fewer allowed starts gives fewer crops.

        Returns
        -------
        crops : numpy.ndarray of str
            The crops, in the order of their sequences.
        labels : numpy.ndarray or None
            The label of each crop.
        source : numpy.ndarray of int
            The row of X that each crop came from. Use it as ``groups`` in cross-validation.
        """
        check_scalar(n_crops, "n_crops", Integral, min_val=1)
        rows = as_strings(X)
        check_consistent_length(rows, y)
        if not self.__sklearn_is_fitted__():
            self.fit(rows)
        crops, source = map(np.concatenate, zip(*self._map(partial(self._crop_text, int(n_crops)), rows), strict=True))
        return crops, None if y is None else np.asarray(y)[source], source

    def _featurize(self, batch: Batch) -> NDArray[np.object_]:
        return self._crop(batch, 1)[0]

    def _feature_names(self) -> list[str]:
        return ["crop"]

    def _crop_text(self, n_crops: int, text: Text) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
        crops, rows = self._crop(self._encode(text), n_crops)
        return crops, rows + text.first_row

    def _crop(self, batch: Batch, n_crops: int) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
        first, spare = batch.offsets[:-1], np.maximum(batch.lengths - self.target_len, 0)
        max_offset = (spare * getattr(self, "offset_ratio", 0)).astype(np.int64)
        rows, starts = self._starts(batch, Reach(first, first + spare // 2, first + spare, max_offset), n_crops)
        ends = np.minimum(starts + self.target_len, batch.offsets[rows + 1])
        return np.array(decode(batch.codes, starts, ends, self._alphabet), dtype=object), rows

    def _starts(self, batch: Batch, reach: Reach, n_crops: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """The row and the start of each crop."""
        rows = np.repeat(np.arange(reach.first.size), n_crops)
        return rows, reach.centre[rows]


class DrawnCropAugmenter(CropAugmenter):
    """Base of the augmenters that draw offsets from the centre."""

    random_state: Any
    _parameter_constraints = {
        **CropAugmenter._parameter_constraints,
        "offset_ratio": [real(0, 1)],
        "random_state": ["random_state"],
    }

    def fit(self, X: Any, y: Any = None) -> Self:
        """Settle the alphabet and draw the seed. After that, a sequence's crops depend on it alone."""
        self._fit_rows(X)
        self.seed_ = int(check_random_state(self.random_state).randint(2**31 - 1))
        return self

    def _starts(self, batch: Batch, reach: Reach, n_crops: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        rows, centres = super()._starts(batch, reach, n_crops)
        offsets = draw_offsets(row_streams(*batch, self.seed_), reach.max_offset, n_crops).ravel()
        return rows, np.clip(centres + offsets, reach.first[rows], reach.last[rows])


class GuidedCropAugmenter(DrawnCropAugmenter):
    """Base of the augmenters that keep the best of several candidates. A subclass adds ``_measure``."""

    n_candidates: int | str
    pick: str
    _parameter_constraints = {
        **DrawnCropAugmenter._parameter_constraints,
        "n_candidates": [integer(1, 10**6), one_of("all")],
        "pick": [one_of("closest", "min", "max")],
    }

    def _measure(self, codes: NDArray[np.uint8], starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray:
        """The complexity of each range."""
        raise NotImplementedError

    def _weigh(self, misfit: NDArray[np.float64], off_centre: NDArray[np.float64]) -> NDArray[np.float64]:
        return misfit

    def _starts(self, batch: Batch, reach: Reach, n_crops: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        long = np.flatnonzero(reach.last > reach.first)
        targets = np.zeros(reach.first.size)
        if self.pick == "closest":
            targets[long] = self._measure(batch.codes, batch.offsets[long], batch.offsets[long + 1])
        if self.n_candidates == "all":
            return self._search_all(batch, reach, targets, n_crops)
        starts = np.repeat(reach.first[:, None], n_crops, axis=1)
        streams, n_candidates = row_streams(*batch, self.seed_), int(self.n_candidates)
        rows_at_once = max(self._candidates_at_once() // (n_crops * n_candidates), 1)
        for rows in np.split(long, range(rows_at_once, long.size, rows_at_once)):
            offsets = draw_offsets(streams[rows], reach.max_offset[rows], n_crops * n_candidates).reshape(
                -1, n_candidates
            )
            contests = np.repeat(rows, n_crops)
            places, _, scores = self._score(batch, reach.take(contests), offsets, targets[contests, None], 1)
            starts[rows] = places[np.arange(contests.size), scores.argmin(axis=1)].reshape(-1, n_crops)
        return np.repeat(np.arange(len(starts)), n_crops), starts.ravel()

    def _search_all(self, batch: Batch, reach: Reach, targets: NDArray, n_crops: int) -> tuple[NDArray, NDArray]:
        # Rows with the same range of offsets are searched together. A long range is searched in pieces.
        back, forth = (
            np.minimum(reach.max_offset, reach.centre - reach.first),
            np.minimum(reach.max_offset, reach.last - reach.centre),
        )
        sizes, at_once = np.minimum(back + forth + 1, n_crops), self._candidates_at_once()
        firsts, starts = np.cumsum(sizes) - sizes, np.empty(sizes.sum(), np.int64)
        for width, alike in grouped(back + forth + 1):
            for rows in np.array_split(alike, min(alike.size * width // at_once + 1, alike.size)):
                kept = np.empty((rows.size, 0), np.int64)
                for first in range(0, width, at_once):
                    kept = np.hstack([kept, np.arange(first, min(first + at_once, width)) - back[rows, None]])
                    if width > 1:
                        _, ambiguous, scores = self._score(batch, reach.take(rows), kept, targets[rows, None], n_crops)
                        kept = np.take_along_axis(kept, np.lexsort((scores, ambiguous))[:, :n_crops], axis=1)
                starts[firsts[rows, None] + np.arange(kept.shape[1])] = reach.centre[rows, None] + kept
        return np.repeat(np.arange(sizes.size), sizes), starts

    def _score(
        self, batch: Batch, reach: Reach, offsets: NDArray, targets: NDArray, n_winners: int
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
        """Each candidate's start, ambiguity codes and score, with one contest in each row. Lowest wins.

        Fewer ambiguity codes always win, so candidates with too many are not measured at all.
        """
        starts = np.clip(reach.centre + offsets, reach.first, reach.last)
        ambiguous = count_ambiguous(batch.codes, starts, int(self.target_len), self._alphabet.size)
        eligible = np.ones(starts.shape, bool)
        if ambiguous.any():
            eligible = ambiguous <= np.sort(ambiguous, axis=1)[:, :n_winners][:, -1:]
        values, measured = np.zeros(starts.shape), starts[eligible]
        values[eligible] = self._measure(batch.codes, measured, measured + self.target_len)
        misfit = np.abs(values - targets) if self.pick == "closest" else values if self.pick == "min" else -values
        scores = self._weigh(misfit, np.abs(offsets) / np.maximum(reach.max_offset, 1))
        return starts, ambiguous, np.where(eligible, np.fmin(scores, UNMEASURABLE), np.inf)

    def _candidates_at_once(self) -> int:
        return max(min(MOST_CANDIDATES, MOST_LETTERS // self.target_len), 1)
