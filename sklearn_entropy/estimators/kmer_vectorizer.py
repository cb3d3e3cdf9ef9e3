"""Relative k-mer frequencies."""

from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from ..encoding.alphabets import Alphabet
from ..encoding.encoder import Batch, Text, decode
from ..kernels.kmer_counts import add_frequencies, batch_codes, close_gaps, make_directory
from ..kernels.letters import has_letters
from .base import SequenceFeaturizer
from .docstrings import shared_parameters
from .parameters import InvalidParameterError, integer

COMPLETE_UP_TO = 8000  # k-mers
LONGEST = {"dna": 31, "protein": 14}  # a k-mer's code must fit in 63 bits
NAN_COLUMNS = 10_000


@shared_parameters
class KmerVectorizer(SequenceFeaturizer):
    """Relative frequencies of overlapping k-mers, for each k from ``k_min`` to ``k_max``.

    Columns are ordered by k, then alphabetically, and named by their k-mers. Up to k = 6 for DNA and 3
    for protein, every possible k-mer has a column. Longer ones have a column if ``fit`` saw them, so
    memory follows the data. A count is always divided by all of the sequence's clean k-mers of that k.

    Parameters
    ----------
    k_min, k_max : int, default=1 and 3
        The range of k, up to 31 for DNA and 14 for protein.
    canonical : bool, default=False
        Count a k-mer and its reverse complement as one, named by the first of them in the alphabet.
    sparse : bool, default=True
        Return a CSR matrix. ``set_output`` needs False. In a sparse row, a sequence with no usable letter
        has its NaN in the first 10,000 columns only.
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    vocabularies_ : list of numpy.ndarray
        For each k, the k-mers of its columns, as numbers in base 4 or 20.
    {alphabet_}

    Examples
    --------
    >>> from sklearn_entropy import KmerVectorizer
    >>> KmerVectorizer(1, 1, sparse=False).set_output(transform="pandas").fit_transform(["AACG"])
         A     C     G    T
    0  0.5  0.25  0.25  0.0
    """

    _parameter_constraints = {
        **SequenceFeaturizer._parameter_constraints,
        "k_min": [integer(1)],
        "k_max": [integer(1)],
        "canonical": ["boolean"],
        "sparse": ["boolean"],
    }

    def __init__(
        self,
        k_min: int = 1,
        k_max: int = 3,
        *,
        canonical: bool = False,
        sparse: bool = True,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.k_min = k_min
        self.k_max = k_max
        self.canonical = canonical
        self.sparse = sparse
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Settle the alphabet and the columns. ``y`` is ignored."""
        rows = self._fit_rows(X)
        size, self.vocabularies_, self.directories_ = self._alphabet.size, [], []
        for k in self._ks():
            if size**k > COMPLETE_UP_TO:
                vocabulary = _distinct(np.concatenate(self._map(partial(self._seen_in_text, k), rows)))
            elif self.canonical:
                vocabulary = self._seen(
                    k, Batch(np.array([*product(range(4), repeat=k)], np.uint8).ravel(), np.arange(4**k + 1) * k)
                )
            else:
                vocabulary = np.arange(size**k)
            self.vocabularies_.append(vocabulary)
            self.directories_.append(make_directory(vocabulary, size**k))
        return self

    def _ks(self) -> range:
        return range(int(self.k_min), int(self.k_max) + 1)

    def _check_settings(self, alphabet: Alphabet) -> None:
        alphabet.complement_codes(self.canonical)
        if not self.k_min <= self.k_max <= LONGEST[alphabet.name]:
            raise InvalidParameterError(
                f"k_max must be from k_min={self.k_min} to {LONGEST[alphabet.name]}. Got {self.k_max}."
            )

    def _seen_in_text(self, k: int, text: Text) -> NDArray[np.int64]:
        return self._seen(k, self._encode(text))

    def _seen(self, k: int, batch: Batch) -> NDArray[np.int64]:
        return _distinct(batch_codes(*batch, k, self._alphabet.size, bool(self.canonical)))

    def _featurize(self, batch: Batch) -> Any:
        sizes, n_letters = [vocabulary.size for vocabulary in self.vocabularies_], self._alphabet.size
        unusable, n_nan = np.flatnonzero(~has_letters(*batch, n_letters)), min(sum(sizes), NAN_COLUMNS)
        room = np.minimum.outer(batch.lengths, sizes).sum(axis=1)
        room[unusable] = n_nan
        starts = np.r_[0, np.cumsum(room)]
        columns, values, cursors = np.empty(starts[-1], np.int32), np.empty(starts[-1]), starts[:-1].copy()
        levels = zip(self._ks(), self.vocabularies_, self.directories_, np.cumsum([0, *sizes]), strict=False)
        for k, vocabulary, directory, first in levels if cursors.size else ():
            add_frequencies(
                *batch, k, n_letters, bool(self.canonical), vocabulary, *directory, first, cursors, columns, values
            )
        places = starts[unusable, None] + np.arange(n_nan)
        columns[places], values[places], cursors[unusable] = np.arange(n_nan), np.nan, starts[unusable] + n_nan
        offsets = close_gaps(starts, cursors, columns, values)
        matrix = scipy.sparse.csr_matrix(
            (values[: offsets[-1]], columns[: offsets[-1]], offsets), (cursors.size, sum(sizes))
        )
        if self.sparse:
            return matrix
        dense = matrix.toarray()
        dense[unusable] = np.nan
        return dense

    def _stack(self, parts: list[Any]) -> Any:
        return scipy.sparse.vstack(parts, format="csr") if self.sparse else super()._stack(parts)

    def _feature_names(self) -> list[str]:
        names, size = [], self._alphabet.size
        for k, vocabulary in zip(self._ks(), self.vocabularies_, strict=True):
            letters = np.column_stack(
                [(vocabulary // size**place % size).astype(np.uint8) for place in reversed(range(k))]
            )
            starts = np.arange(vocabulary.size) * k
            names += decode(letters.ravel(), starts, starts + k, self._alphabet)
        return names


def _distinct(codes: NDArray[np.int64]) -> NDArray[np.int64]:
    """numpy.unique hashes, which is several times slower on these arrays."""
    codes.sort()
    return codes[np.diff(codes, prepend=-1) > 0]
