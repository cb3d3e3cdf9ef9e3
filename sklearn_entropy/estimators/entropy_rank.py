"""The entropy-rank ratio and the distribution behind it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_scalar

from ..encoding.alphabets import Alphabet, get_alphabet
from ..encoding.encoder import Batch
from ..ranks.caching import once
from ..ranks.ranking import AGGREGATES, OUTPUTS, bits, rank_ranges
from ..ranks.table import Table
from ..ranks.uniform import RATIO_ERROR, check_setting, uniform_table
from .base import SequenceFeaturizer
from .docstrings import shared_parameters
from .parameters import InvalidParameterError, as_vector, one_of


@shared_parameters
class EntropyRankTransformer(SequenceFeaturizer):
    """The entropy-rank ratio R: the share of all words whose entropy is at most the sequence's.

    A sequence is cut into blocks of ``T`` letters, and each block into non-overlapping ``n``-tuples.
    Blocks that hold an ambiguous tuple are left out. A sequence with no whole clean block is ranked by
    the clean tuples that it has, among words of that many tuples. With fewer than two it gets NaN.

    Parameters
    ----------
    T : int or list of int, default=22
        The block size, at most 10,000.
    n : int or list of int, default=1
        The tuple size: up to 4 for DNA and 2 for protein, or more for short blocks. Lists of ``T`` and
        ``n`` pair up, and each pair gives one column.
    aggregate : {"mean_entropy", "mean_rank", "convolution"}, default="mean_entropy"
        What a sequence of several blocks gets: its mean block entropy ranked among single blocks, the
        mean of its blocks' ranks, or its mean block entropy ranked among means of as many blocks
        (Definition 2.15). Only the last is a p-value.
    output : {"log_ratio", "ratio", "entropy"}, default="log_ratio"
        log10 R, R itself, or the mean block entropy in bits. R is often too small for trees to see.
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}

    References
    ----------
    Pastore, Passarino, Sapia and De Rango, "Entropy-Rank Ratio: A Novel Entropy-Based Perspective for
    DNA Complexity and Classification", arXiv:2511.05300.

    Examples
    --------
    >>> from sklearn_entropy import EntropyRankTransformer
    >>> ranks = EntropyRankTransformer(T=[22, 98], n=[1, 2])
    >>> ranks.fit_transform(["CAG" * 100]).round(1)
    array([[ -2. , -30.5]])
    >>> ranks.get_feature_names_out().tolist()
    ['log_ratio_T22_n1', 'log_ratio_T98_n2']
    """

    _parameter_constraints = {
        **SequenceFeaturizer._parameter_constraints,
        "T": [Integral, "array-like"],
        "n": [Integral, "array-like"],
        "aggregate": [one_of(*AGGREGATES)],
        "output": [one_of(*OUTPUTS)],
    }

    def __init__(
        self,
        T: int | Sequence[int] = 22,
        n: int | Sequence[int] = 1,
        *,
        aggregate: str = "mean_entropy",
        output: str = "log_ratio",
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.T = T
        self.n = n
        self.aggregate = aggregate
        self.output = output
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def _settings(self) -> list[tuple[int, int]]:
        blocks, tuples = as_vector("T", self.T, 1, 2**62), as_vector("n", self.n, 1, 2**62)
        if np.iterable(self.T) and np.iterable(self.n) and blocks.size != tuples.size:
            raise InvalidParameterError(f"Lists of T and n must be equally long. Got {self.T!r} and {self.n!r}.")
        return [(int(T), int(n)) for T, n in np.broadcast(blocks, tuples)]

    def _check_settings(self, alphabet: Alphabet) -> None:
        settings = self._settings()
        if len(set(settings)) < len(settings):
            raise InvalidParameterError(f"T and n list a setting twice: {settings}.")
        for T, n in settings:
            check_setting(T, n, alphabet.size)

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        ranges, size = (batch.codes, batch.offsets[:-1], batch.offsets[1:]), self._alphabet.size
        return np.column_stack(
            [rank_ranges(*ranges, T, n, size, self.aggregate, self.output) for T, n in self._settings()]
        )

    def _feature_names(self) -> list[str]:
        way = "" if self.aggregate == "mean_entropy" or self.output == "entropy" else f"_{self.aggregate}"
        return [f"{self.output}{way}_T{T}_n{n}" for T, n in self._settings()]


@shared_parameters
def entropy_rank_ratio(
    X: Any, T: int = 22, n: int = 1, *, aggregate: str = "mean_entropy", alphabet: str = "auto", ambiguous: str = "skip"
) -> NDArray[np.float64]:
    """Return the paper's plain R for each sequence.

    Below 1e-308, R rounds to 0. :class:`EntropyRankTransformer` gives log10 R, which stays finite.

    Parameters
    ----------
    X : list, array, Series or one-column frame of sequences
        The sequences.
    T, n : int, default=22 and 1
        The block size and the tuple size.
    aggregate : {"mean_entropy", "mean_rank", "convolution"}, default="mean_entropy"
        What a sequence of several blocks gets. See :class:`EntropyRankTransformer`.
    {alphabet}
    {ambiguous}

    Returns
    -------
    numpy.ndarray
        One value for each sequence.

    Examples
    --------
    >>> from sklearn_entropy import entropy_rank_ratio
    >>> (entropy_rank_ratio(["AAAG", "GGTT"], T=4) * 256).round(9)
    array([52., 88.])
    """
    transformer = EntropyRankTransformer(
        T, n, aggregate=aggregate, output="ratio", alphabet=alphabet, ambiguous=ambiguous
    )
    ratios = transformer.set_output(transform="default").fit_transform(X)
    return ratios if np.iterable(T) or np.iterable(n) else ratios[:, 0]


@dataclass(frozen=True, eq=False)
class EntropyDistribution:
    """The distribution G of the entropy of one random block. Its arrays are shared, and read-only.

    Attributes
    ----------
    T, n : int
        The block size and the tuple size.
    alphabet : str
        "dna" or "protein".
    exact : bool
        Whether every level is listed. If not, the levels are the heavy ones and a fine grid between.
    error_bound : float
        The largest error in ``cdf``: 0 if exact, else 1e-3. The error in ``log10_cdf`` is then at most
        0.05 or 1%, whichever is larger. These bounds are checked numerically, not proved.
    """

    T: int
    n: int
    alphabet: str
    exact: bool
    error_bound: float

    @property
    def _table(self) -> Table:
        return uniform_table(self.T // self.n, get_alphabet(self.alphabet).size ** self.n)

    @cached_property
    def levels(self) -> NDArray[np.float64]:
        """The entropies in bits, ascending."""
        return _read_only(bits(self._table.keys, np.array(self.T // self.n)))

    @cached_property
    def probabilities(self) -> NDArray[np.float64]:
        """The share of all words at each level."""
        return _read_only(np.exp(self._table.log_masses))

    @cached_property
    def cdf(self) -> NDArray[np.float64]:
        """R at each level."""
        return _read_only(np.exp(self._table.log_cdf))

    @cached_property
    def log10_cdf(self) -> NDArray[np.float64]:
        """log10 R at each level, which does not underflow."""
        return _read_only(self._table.log_cdf / math.log(10))


def entropy_distribution(T: int, n: int = 1, alphabet: str = "dna") -> EntropyDistribution:
    """Return the distribution G of block entropies over all words. Each is computed once in a process.

    Parameters
    ----------
    T, n : int
        The block size and the tuple size.
    alphabet : {"dna", "protein"}, default="dna"
        "dna" covers RNA.

    Returns
    -------
    EntropyDistribution
        With ``levels``, ``probabilities``, ``cdf``, ``log10_cdf``, ``exact`` and ``error_bound``.

    Examples
    --------
    >>> from sklearn_entropy import entropy_distribution
    >>> G = entropy_distribution(T=4, n=1)
    >>> G.levels.round(3), (G.probabilities * 256).round()
    (array([0.   , 0.811, 1.   , 1.5  , 2.   ]), array([  4.,  48.,  36., 144.,  24.]))
    """
    check_scalar(T, "T", Integral, min_val=1)
    check_scalar(n, "n", Integral, min_val=1)
    return _distribution(int(T), int(n), alphabet)


@once
def _distribution(T: int, n: int, alphabet: str) -> EntropyDistribution:
    n_letters = get_alphabet(alphabet).size
    check_setting(T, n, n_letters)
    exact = uniform_table(T // n, n_letters**n).exact
    return EntropyDistribution(T, n, alphabet, exact, 0.0 if exact else RATIO_ERROR)


def _read_only(array: NDArray) -> NDArray:
    array.flags.writeable = False
    return array
