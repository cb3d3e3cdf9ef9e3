"""How closely each sequence resembles single members of each class."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..encoding.containers import as_strings
from ..encoding.copies import copy_groups
from ..encoding.encoder import Batch, Text, split
from ..kernels.letters import has_letters
from ..kernels.neighbours import nearest_products
from .kmer_vectorizer import KmerVectorizer
from .labels import SupervisedFeaturizer, encode_labels, sample_classes

K = {"dna": 8, "protein": 3}
N_NEAREST = 5
MOST_REFERENCES, MOST_KMERS = 10_000, 4_000_000  # these bound each sequence's time, but a class keeps at least six


class NeighbourFeaturizer(SupervisedFeaturizer):
    """The Bhattacharyya overlap of k-mer frequencies with the nearest training sequences of each class.

    A Markov model averages over its class, and so misses a single relative. Columns are the overlap with the nearest
    member and with the nearest five, minus the mean over classes. In ``fit_transform``, a row is compared with
    neither itself, nor its copies, nor its group.
    """

    _parameter_constraints = {**SupervisedFeaturizer._parameter_constraints, "random_state": ["random_state"]}

    def __init__(
        self, *, random_state: Any = None, alphabet: str = "auto", ambiguous: str = "skip", n_jobs: int | None = None
    ) -> None:
        self.random_state = random_state
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Keep the k-mers of a bounded sample of each class."""
        self._fit(as_strings(X), y, groups)
        return self

    def fit_transform(self, X: Any, y: Any = None, groups: Any = None) -> NDArray[np.float64]:
        """Fit, and compare each row with the references outside its group."""
        rows = as_strings(X)
        return np.vstack(self._map(partial(self._leave_group_out, self._fit(rows, y, groups)), rows))

    def _fit(self, rows: list[str], y: Any, groups: Any) -> NDArray[np.int64]:
        """Return each row's group."""
        self._fit_rows(rows)
        self.classes_, labels = encode_labels(rows, y)
        k, groups = K[self.alphabet_], copy_groups(rows, self._alphabet, groups)
        n_kmers = sum(np.minimum(self._encode(text).lengths, self._alphabet.size**k).sum() for text in split(rows))
        n_wanted = min(MOST_REFERENCES, MOST_KMERS * len(rows) // max(int(n_kmers), 1))
        least = max(n_wanted // (2 * self.classes_.size), N_NEAREST + 1)  # a rare class gets half of an even share
        by_class = sample_classes(labels, n_wanted / len(rows), least, self.random_state)
        self.reference_rows_, self.class_ends_ = np.concatenate(by_class), np.cumsum([*map(len, by_class)])
        # A class of one group has no neighbour for its own rows, and would seem the least like them.
        self.compared_ = np.array([np.ptp(groups[members]) > 0 for members in by_class])
        self.vectorizer_ = KmerVectorizer(k, k, alphabet=self.alphabet_).set_output(transform="default")
        frequencies = self.vectorizer_.fit_transform([rows[row] for row in self.reference_rows_]).tocsc()
        self.references_ = frequencies.indptr, frequencies.indices, np.nan_to_num(np.sqrt(frequencies.data), copy=False)
        return groups

    def _leave_group_out(self, groups: NDArray[np.int64], text: Text) -> NDArray[np.float64]:
        own = groups[text.first_row : text.first_row + len(text.rows)]
        return self._overlaps(self._encode(text), own, groups[self.reference_rows_])

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        return self._overlaps(batch, np.zeros(batch.lengths.size, np.int64), np.ones_like(self.reference_rows_))

    def _overlaps(self, batch: Batch, groups: NDArray, reference_groups: NDArray) -> NDArray[np.float64]:
        frequencies = self.vectorizer_._featurize(batch)
        rows = frequencies.indptr, frequencies.indices, np.sqrt(frequencies.data)
        overlaps = nearest_products(rows, groups, self.references_, reference_groups, self.class_ends_, N_NEAREST)
        overlaps[~has_letters(*batch, self._alphabet.size)] = np.nan
        means = (overlaps * self.compared_).sum(axis=2, keepdims=True) / max(self.compared_.sum(), 1)
        return ((overlaps - means) * self.compared_).reshape(groups.size, 2 * self.classes_.size)

    def _feature_names(self) -> list[str]:
        return [f"nearest{n}_{label}" for n in (1, N_NEAREST) for label in self.classes_]
