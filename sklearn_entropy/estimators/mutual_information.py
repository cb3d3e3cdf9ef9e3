"""Mutual information between letters, by distance."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from ..encoding.alphabets import Alphabet
from ..encoding.encoder import MAX_LENGTH, Batch
from ..kernels.letters import has_letters
from ..kernels.mutual_information import mutual_information
from .base import SequenceFeaturizer
from .docstrings import shared_parameters
from .parameters import as_vector

MOST_LAGS = 100_000


@shared_parameters
class MutualInformationFeaturizer(SequenceFeaturizer):
    """The mutual information, in bits, between letters d apart. It shows codon structure and repeats.

    Parameters
    ----------
    lags : int or list of int, default=12
        The distances d, one for each column. A number means every distance from 1 to it. A distance
        too long for a sequence gives 0.
    corrected : bool, default=True
        Subtract what a random pairing of the same letters would give on average, computed exactly.
        Values then centre on 0 for random sequences of any length, and may be negative.
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}

    Examples
    --------
    >>> from sklearn_entropy import MutualInformationFeaturizer
    >>> MutualInformationFeaturizer(4).fit_transform(["AACC" * 500]).round(1) + 0
    array([[0., 1., 0., 1.]])
    """

    _parameter_constraints = {
        **SequenceFeaturizer._parameter_constraints,
        "lags": [Integral, "array-like"],
        "corrected": ["boolean"],
    }

    def __init__(
        self,
        lags: int | Sequence[int] = 12,
        *,
        corrected: bool = True,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.lags = lags
        self.corrected = corrected
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def _lags(self) -> NDArray[np.int64]:
        if np.iterable(self.lags):
            return as_vector("lags", self.lags, 1, MAX_LENGTH)
        return np.arange(1, as_vector("lags", self.lags, 1, MOST_LAGS)[0] + 1)

    def _check_settings(self, alphabet: Alphabet) -> None:
        self._lags()

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        values = mutual_information(*batch, self._lags(), self._alphabet.size, bool(self.corrected))
        values[~has_letters(*batch, self._alphabet.size)] = np.nan
        return values

    def _feature_names(self) -> list[str]:
        return [f"mutual_information_d{lag}" for lag in self._lags()]
