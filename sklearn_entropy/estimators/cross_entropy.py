"""What each sequence costs under a Markov model of each class."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from ..encoding.alphabets import RESIDUE_GROUPS, Alphabet
from ..encoding.containers import as_strings
from ..encoding.copies import copy_groups
from ..encoding.encoder import Batch, as_text
from ..kernels.markov import (
    ANYWHERE,
    FROM_END,
    FROM_START,
    PERIODIC,
    Shape,
    add_counts,
    bits_per_letter,
    count_cells,
    make_counts,
)
from .docstrings import shared_parameters
from .labels import SupervisedFeaturizer, encode_labels
from .parameters import integer, one_of, real

AUTOMATIC = {
    "dna": {"max_order": 8, "position_order": 2, "codon_order": 4, "reduced_order": None},
    "protein": {"max_order": 3, "position_order": 1, "codon_order": None, "reduced_order": 4},
}
MOST_CELLS = 2 * 10**8
ORDER = [integer(0, 16), one_of("auto"), None]


class Family(NamedTuple):
    """Models that differ only in their order."""

    name: str
    shape: Shape
    least_order: int = 0


@shared_parameters
class CrossEntropyFeaturizer(SupervisedFeaturizer):
    """The bits per letter that each sequence costs under smoothed Markov models of each class.

    This is supervised. As with scikit-learn's ``TargetEncoder``, ``fit_transform`` cross-fits, and so
    differs from ``fit`` then ``transform``: no training row is scored by a model that saw it, a copy of
    it or its reverse complement, or a row of its group. Each class therefore needs several groups.

    Parameters
    ----------
    max_order : int, "auto" or None, default="auto"
        Models of the whole sequence, from order 0 to this. "auto" is 8 for DNA and 3 for protein. Here
        and below, None leaves the models out.
    position_order : int, "auto" or None, default="auto"
        The same for position-specific models, anchored at the start and at the end. "auto" is 2 for DNA
        and 1 for protein.
    n_positions : int, default=30
        How many letters those cover. Where all training sequences are equally long, they cover all.
    codon_order : int, "auto" or None, default="auto"
        The same for models with a period of 3, counted from the first letter. "auto" is 4 for DNA only.
    reduced_order : int, "auto" or None, default="auto"
        The same for models over seven groups of similar amino acids. "auto" is 4 for protein only.
    max_gap : int, default=3
        Also predict each letter from the one that lies 1 to ``max_gap`` letters further back.
    smoothing : float, default=1.0
        Pseudo-counts for each letter, which pull each order towards the one below.
    center : bool, default=False
        Subtract each model's mean over the classes, which leaves only what tells them apart.
    cv : int, default=10
        The number of folds in ``fit_transform``.
    {random_state}
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    counts_ : list of numpy.ndarray
        The word counts of each family of models.
    n_positions_ : int
        The letters that position-specific models cover.
    equal_lengths_ : bool
        Whether that is the whole of every training sequence, so that one anchor is enough.
    classes_ : numpy.ndarray
        The labels. Columns are ordered by model, then class.
    {alphabet_}

    Examples
    --------
    >>> from sklearn_entropy import CrossEntropyFeaturizer
    >>> costs = CrossEntropyFeaturizer(1, position_order=None, codon_order=None, max_gap=0)
    >>> costs = costs.fit(["ACACACACAC" * 9, "AACCAACCAA" * 9], ["alternating", "paired"])
    >>> costs.get_feature_names_out()[2:].tolist(), costs.transform(["CACACACA"])[0, 2:].round(1)
    (['markov1_alternating', 'markov1_paired'], array([0.2, 1.2]))
    """

    _parameter_constraints = {
        **SupervisedFeaturizer._parameter_constraints,
        **dict.fromkeys(AUTOMATIC["dna"], ORDER),
        "n_positions": [integer(1)],
        "max_gap": [integer(0, 100)],
        "smoothing": [real(1e-3)],
        "center": ["boolean"],
        "cv": [integer(2)],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        max_order: int | str | None = "auto",
        *,
        position_order: int | str | None = "auto",
        n_positions: int = 30,
        codon_order: int | str | None = "auto",
        reduced_order: int | str | None = "auto",
        max_gap: int = 3,
        smoothing: float = 1.0,
        center: bool = False,
        cv: int = 10,
        random_state: Any = None,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.max_order = max_order
        self.position_order = position_order
        self.n_positions = n_positions
        self.codon_order = codon_order
        self.reduced_order = reduced_order
        self.max_gap = max_gap
        self.smoothing = smoothing
        self.center = center
        self.cv = cv
        self.random_state = random_state
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Count each class's words. ``groups`` matters only to ``fit_transform``."""
        self._fit(as_strings(X), y)
        return self

    def fit_transform(self, X: Any, y: Any = None, groups: Any = None) -> NDArray[np.float64]:
        """Fit, and score each row under models that saw neither it, nor its copies, nor its ``groups``."""
        rows = as_strings(X)
        batch, labels = self._fit(rows, y)
        folds = _deal(copy_groups(rows, self._alphabet, groups), labels, self.cv, self.random_state)
        return np.hstack(self._each(partial(self._cross_fit, batch, labels, folds), self._models()))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "counts_")

    def _fit(self, rows: list[str], y: Any) -> tuple[Batch, NDArray[np.intp]]:
        self._fit_rows(rows)
        self.classes_, labels = encode_labels(rows, y)
        batch = self._encode(as_text(rows))
        self.equal_lengths_ = bool(np.ptp(batch.lengths) == 0 and 0 < batch.lengths[0] <= self._most_positions())
        self.n_positions_ = int(batch.lengths[0] if self.equal_lengths_ else self.n_positions)
        families = list(self._families())
        if not families:
            raise ValueError("Every family of models is switched off. Set max_order, for example.")
        if sum(count_cells(family.shape, self.classes_.size) for family in families) > MOST_CELLS:
            raise ValueError(
                f"These models of {self.classes_.size} classes need over 800 MB. Lower max_order or another order."
            )
        self.counts_ = self._each(partial(self._count, batch, labels), families)
        return batch, labels

    def _order(self, name: str) -> int | None:
        order = getattr(self, name)
        if order != "auto":
            return None if order is None else int(order)
        order, size = AUTOMATIC[self.alphabet_][name], self._alphabet.size
        # With very many classes, the highest orders would take too much memory.
        while name == "max_order" and order and size ** (order + 1) * self.classes_.size > MOST_CELLS // 10:
            order -= 1
        return order

    def _most_positions(self) -> int:
        shape = Shape(self._alphabet.size, self._order("position_order") or 0, 1, FROM_START, 1)
        return MOST_CELLS // 2 // count_cells(shape, self.classes_.size)

    def _families(self) -> Iterator[Family]:
        size = self._alphabet.size
        if (order := self._order("max_order")) is not None:
            yield Family("markov", Shape(size, order, 1, ANYWHERE, 1))
        if (order := self._order("position_order")) is not None:
            yield Family("start", Shape(size, order, 1, FROM_START, self.n_positions_))
            if not self.equal_lengths_:
                yield Family("end", Shape(size, order, 1, FROM_END, self.n_positions_))
        if (order := self._order("codon_order")) is not None:
            yield Family("codon", Shape(size, order, 1, PERIODIC, 3))
        if (order := self._order("reduced_order")) is not None:
            yield Family("reduced", Shape(len(RESIDUE_GROUPS), order, 1, ANYWHERE, 1))
        for gap in range(1, self.max_gap + 1):
            yield Family(f"gap{gap}_order", Shape(size, 1, gap + 1, ANYWHERE, 1), least_order=1)

    def _check_settings(self, alphabet: Alphabet) -> None:
        if alphabet.name == "dna" and self.reduced_order not in ("auto", None):
            raise ValueError("reduced_order groups amino acids, but the alphabet is dna.")

    def _models(self) -> list[tuple[Family, NDArray]]:
        return list(zip(self._families(), self.counts_, strict=True))

    def _letters(self, family: Family) -> NDArray[np.uint8]:
        return self._alphabet.group_codes(RESIDUE_GROUPS if family.name == "reduced" else self._alphabet.standard)

    def _count(self, batch: Batch, labels: NDArray, family: Family) -> NDArray[np.uint32]:
        counts = make_counts(family.shape, self.classes_.size)
        add_counts(*batch, np.arange(labels.size), labels, self._letters(family), family.shape, 1, counts)
        return counts

    def _cross_fit(self, batch: Batch, labels: NDArray, folds: NDArray, model: tuple[Family, NDArray]) -> NDArray:
        family, counts = model[0], model[1].copy()
        parts = []
        for fold in np.unique(folds):
            rows = np.flatnonzero(folds == fold)
            add_counts(*batch, rows, labels, self._letters(family), family.shape, -1, counts)
            parts.append(self._score(batch, rows, family, counts))
            counts[...] = model[1]
        return np.vstack(parts)[np.argsort(np.argsort(folds, kind="stable"))]

    def _score(self, batch: Batch, rows: NDArray, family: Family, counts: NDArray) -> NDArray[np.float64]:
        strength = float(self.smoothing * family.shape.size)
        bits = bits_per_letter(*batch, rows, self._letters(family), family.shape, counts, strength)[
            :, family.least_order :
        ]
        if self.center:
            bits = bits - bits.mean(axis=2, keepdims=True)
        return bits.reshape(rows.size, bits.shape[1] * bits.shape[2])

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        return np.hstack([self._score(batch, np.arange(batch.lengths.size), *model) for model in self._models()])

    def _feature_names(self) -> list[str]:
        return [
            f"{family.name}{order}_{label}"
            for family in self._families()
            for order in range(family.least_order, family.shape.order + 1)
            for label in self.classes_
        ]


def _deal(groups: NDArray[np.int64], labels: NDArray[np.intp], n_folds: int, random_state: Any) -> NDArray[np.intp]:
    """Deal whole groups to the folds, class by class. StratifiedGroupKFold refuses tiny classes, and is slow."""
    label_of_group = labels[np.unique(groups, return_index=True)[1]]
    order = np.lexsort((check_random_state(random_state).permutation(label_of_group.size), label_of_group))
    return (np.argsort(order) % n_folds)[groups]
