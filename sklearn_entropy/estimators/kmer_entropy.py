"""Tsallis, Rényi and Shannon entropies of overlapping k-mers."""

from collections.abc import Sequence
from functools import partial
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from ..encoding.alphabets import Alphabet
from ..encoding.encoder import Batch
from ..kernels.expectation import expected_entropies
from ..kernels.kmer_entropy import kmer_entropies
from ..kernels.spectrum import MAX_K
from .base import SequenceFeaturizer
from .docstrings import shared_parameters
from .parameters import InvalidParameterError, as_vector, integer, one_of


class _KmerEntropyFeaturizer(SequenceFeaturizer):
    _name: str
    _parameter_constraints = {
        **SequenceFeaturizer._parameter_constraints,
        "q": [Real, "array-like"],
        "k_max": [integer(1, MAX_K)],
        "canonical": ["boolean"],
        "scale": [one_of("raw", "max", "random")],
        "ambiguous": [one_of("skip", "raise", "keep")],
    }

    def __init__(
        self,
        q: float | Sequence[float] = 2.0,
        k_max: int = 24,
        *,
        canonical: bool = False,
        scale: str = "raw",
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.q = q
        self.k_max = k_max
        self.canonical = canonical
        self.scale = scale
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def _qs(self) -> NDArray[np.float64]:
        return as_vector("q", self.q, 0, np.inf, np.float64)

    def _check_settings(self, alphabet: Alphabet) -> None:
        qs = self._qs()
        if np.unique(qs).size < qs.size:
            raise InvalidParameterError(f"The 'q' parameter lists a value twice: {self.q!r}.")
        if self._name == "tsallis" and np.isinf(qs).any():
            raise InvalidParameterError("The 'q' parameter must be finite: at inf, Tsallis entropy is always 0.")
        alphabet.complement_codes(self.canonical)

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        alphabet = self._alphabet
        entropies = partial(
            kmer_entropies,
            n_letters=len(alphabet.letters) if self.ambiguous == "keep" else alphabet.size,
            complement=alphabet.complement_codes(self.canonical),
            qs=self._qs(),
            renyi=self._name != "tsallis",
            to_max=self.scale == "max",
        )
        values = entropies(*batch, k_max=int(self.k_max))
        if self.scale == "random":
            values -= expected_entropies(entropies, *batch, alphabet.size, int(self.k_max), self.canonical)
        return values.reshape(len(values), values.shape[1] * values.shape[2])

    def _feature_names(self) -> list[str]:
        labels = [f"_q{q!r}".removesuffix(".0") for q in self._qs().tolist()] if hasattr(self, "q") else [""]
        return [f"{self._name}{label}_k{k}" for label in labels for k in range(1, self.k_max + 1)]


@shared_parameters
class TsallisKmerFeaturizer(_KmerEntropyFeaturizer):
    r"""Tsallis entropy of the overlapping k-mers of each sequence, for k = 1 to ``k_max``.

    With k-mer frequencies :math:`p_i`, the value is :math:`(1 - \sum_i p_i^q) / (q - 1)`. At q = 1 it is
    Shannon entropy in nats. Values crowd just under 1 / (q - 1), so put a scaler before a tree model.

    Parameters
    ----------
    q : float or list of float, default=2.0
        The entropic index, 0 or more. With a list, columns are ordered by q, then k, from one count.
    {kmer_entropy}
    {alphabet}
    {ambiguous_or_keep}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}

    References
    ----------
    Bonidia et al., "Information Theory for Biological Sequence Classification: A Novel Feature
    Extraction Technique Based on Tsallis Entropy", Entropy, 2022.

    Examples
    --------
    >>> from sklearn_entropy import TsallisKmerFeaturizer
    >>> TsallisKmerFeaturizer(q=2, k_max=2).fit_transform(["ACGTACGT", "AAAAAAAA"]).round(3)
    array([[0.75 , 0.735],
           [0.   , 0.   ]])
    """

    _name = "tsallis"


@shared_parameters
class RenyiKmerFeaturizer(_KmerEntropyFeaturizer):
    r"""Rényi entropy, in bits, of the overlapping k-mers of each sequence, for k = 1 to ``k_max``.

    The value is :math:`\log_2(\sum_i p_i^q) / (1 - q)`. It orders sequences as Tsallis entropy does, and
    stays well spread at any q.

    Parameters
    ----------
    q : float or list of float, default=2.0
        The order, from 0 to ``inf``. With a list, columns are ordered by q, then k, from one count.
    {kmer_entropy}
    {alphabet}
    {ambiguous_or_keep}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}

    Examples
    --------
    >>> from sklearn_entropy import RenyiKmerFeaturizer
    >>> RenyiKmerFeaturizer(q=[0, float("inf")], k_max=1).fit_transform(["AAAACCGT"])
    array([[2., 1.]])
    """

    _name = "renyi"


@shared_parameters
class ShannonKmerFeaturizer(_KmerEntropyFeaturizer):
    r"""Shannon entropy, in bits, of the overlapping k-mers of each sequence, for k = 1 to ``k_max``.

    The value is :math:`-\sum_i p_i \log_2 p_i`.

    Parameters
    ----------
    {kmer_entropy}
    {alphabet}
    {ambiguous_or_keep}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}

    Examples
    --------
    >>> from sklearn_entropy import ShannonKmerFeaturizer
    >>> ShannonKmerFeaturizer(k_max=1).fit_transform(["AAAACCGT"])
    array([[1.75]])
    """

    _name = "shannon"

    def __init__(
        self,
        k_max: int = 24,
        *,
        canonical: bool = False,
        scale: str = "raw",
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.k_max = k_max
        self.canonical = canonical
        self.scale = scale
        SequenceFeaturizer.__init__(self, alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def _qs(self) -> NDArray[np.float64]:
        return np.ones(1)


KMER_ENTROPIES = {cls._name: cls for cls in (TsallisKmerFeaturizer, RenyiKmerFeaturizer, ShannonKmerFeaturizer)}
