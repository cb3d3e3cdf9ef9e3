"""The five crops of the rank paper (Algorithms 1 to 5)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..encoding.alphabets import Alphabet
from ..kernels.blocks import range_entropies
from ..kernels.compression import compression_rates
from ..kernels.partitions import MAX_TUPLES
from ..ranks.ranking import rank_ranges
from ..ranks.uniform import MAX_CELLS, check_setting
from .crops import CropAugmenter, DrawnCropAugmenter, GuidedCropAugmenter
from .docstrings import shared_parameters
from .parameters import integer, real

TARGET_LEN, OFFSET_RATIO, N_CANDIDATES = 300, 0.01, 16


@shared_parameters
class CenterCropAugmenter(CropAugmenter):
    """Crop the middle of each sequence. Crops are in upper case, with T for U and no gaps.

    Parameters
    ----------
    {target_len}
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}

    Examples
    --------
    >>> from sklearn_entropy import CenterCropAugmenter
    >>> CenterCropAugmenter(4).fit_transform(["AAACCGGTTT", "ACG"]).tolist()
    ['CCGG', 'ACG']
    """

    def __init__(
        self,
        target_len: int = TARGET_LEN,
        *,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.target_len = target_len
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)


@shared_parameters
class RandomCropAugmenter(DrawnCropAugmenter):
    """Crop at a random offset from the centre (Algorithm 1).

    Parameters
    ----------
    {target_len}
    {offset_ratio}
    {random_state}
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}
    {seed_}

    Examples
    --------
    >>> from sklearn_entropy import RandomCropAugmenter
    >>> augmenter = RandomCropAugmenter(4, offset_ratio=0.5, random_state=0)
    >>> crops, labels, source = augmenter.augment(["AAACCGGTTT", "ACGTACGT"], ["a", "b"], n_crops=2)
    >>> labels.tolist(), source.tolist()
    (['a', 'a', 'b', 'b'], [0, 0, 1, 1])
    """

    def __init__(
        self,
        target_len: int = TARGET_LEN,
        *,
        offset_ratio: float = OFFSET_RATIO,
        random_state: Any = None,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.target_len = target_len
        self.offset_ratio = offset_ratio
        self.random_state = random_state
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)


@shared_parameters
class KolmogorovCropAugmenter(GuidedCropAugmenter):
    """Choose a crop by how well zlib (level 1) compresses it (Algorithms 3 and 4).

    Parameters
    ----------
    {target_len}
    {n_candidates}
    {offset_ratio}
    pick : {"max", "min", "closest"}, default="max"
        Keep the least compressible candidate (Algorithm 4's default), the most compressible, or the one
        whose bytes per letter are closest to the whole sequence's (the paper's prose).
    {random_state}
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}
    {seed_}

    Examples
    --------
    >>> from sklearn_entropy import KolmogorovCropAugmenter
    >>> augmenter = KolmogorovCropAugmenter(12, n_candidates="all", offset_ratio=0.5, pick="min")
    >>> augmenter.fit_transform(["ACGTTGCAGT" + "A" * 12 + "CGTGACCT"])[0].count("A") > 10
    True
    """

    def __init__(
        self,
        target_len: int = TARGET_LEN,
        *,
        n_candidates: int | str = N_CANDIDATES,
        offset_ratio: float = OFFSET_RATIO,
        pick: str = "max",
        random_state: Any = None,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.target_len = target_len
        self.n_candidates = n_candidates
        self.offset_ratio = offset_ratio
        self.pick = pick
        self.random_state = random_state
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def _measure(self, codes: NDArray, starts: NDArray, ends: NDArray) -> NDArray[np.float64]:
        # Compression is slow, and many draws land on the same start.
        _, first, inverse = np.unique(starts, return_index=True, return_inverse=True)
        return compression_rates(codes, starts[first], ends[first], self._alphabet.size)[inverse]


class _WeightedCropAugmenter(GuidedCropAugmenter):
    alpha: float
    beta: float
    _parameter_constraints = {
        **GuidedCropAugmenter._parameter_constraints,
        "alpha": [real(0)],
        "beta": [real(0)],
        "n": [integer(1, 64)],
    }

    def _weigh(self, misfit: NDArray[np.float64], off_centre: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.alpha * misfit + self.beta * off_centre


@shared_parameters
class EntropyCropAugmenter(_WeightedCropAugmenter):
    """Choose a crop by the Shannon entropy of its non-overlapping n-tuples (Algorithm 5).

    Parameters
    ----------
    {target_len}
    {n_candidates}
    {offset_ratio}
    {weights}
    n : int, default=1
        The tuple size, up to 8 for DNA and 3 for protein.
    {pick}
    {random_state}
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}
    {seed_}

    Examples
    --------
    >>> from sklearn_entropy import EntropyCropAugmenter
    >>> augmenter = EntropyCropAugmenter(4, n_candidates="all", offset_ratio=0.5, pick="max")
    >>> augmenter.fit_transform(["AAAAAACGTTTT"]).tolist()
    ['ACGT']
    """

    def __init__(
        self,
        target_len: int = TARGET_LEN,
        *,
        n_candidates: int | str = N_CANDIDATES,
        offset_ratio: float = OFFSET_RATIO,
        alpha: float = 1.0,
        beta: float = 0.0,
        n: int = 1,
        pick: str = "closest",
        random_state: Any = None,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.target_len = target_len
        self.n_candidates = n_candidates
        self.offset_ratio = offset_ratio
        self.alpha = alpha
        self.beta = beta
        self.n = n
        self.pick = pick
        self.random_state = random_state
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def _check_settings(self, alphabet: Alphabet) -> None:
        if alphabet.size ** int(self.n) > MAX_CELLS or 2 * self.n > self.target_len:
            raise ValueError(
                f"n={self.n} is too large. Use n up to 8 for DNA and 3 for protein, and half of target_len."
            )

    def _measure(self, codes: NDArray, starts: NDArray, ends: NDArray) -> NDArray[np.float64]:
        n, size, width = int(self.n), self._alphabet.size, int(self.target_len)
        if width <= MAX_TUPLES and (ends - starts == width).all():  # candidates: exact keys keep their ties
            return rank_ranges(codes, starts, ends, width, n, size, "mean_entropy", "entropy")
        return range_entropies(codes, starts, ends, n, size)


@shared_parameters
class RatioCropAugmenter(_WeightedCropAugmenter):
    """Choose a crop by its entropy-rank ratio R (Algorithm 2).

    The score is ``alpha * |R(crop) - R(sequence)| + beta * |offset| / max_offset``, and the lowest wins.
    A candidate with fewer ambiguity codes beats any with more.

    Parameters
    ----------
    {target_len}
    {n_candidates}
    {offset_ratio}
    {weights}
    T, n : int, default=22 and 1
        The block size and the tuple size of R, as in :class:`EntropyRankTransformer`.
    {pick}
    {random_state}
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    {alphabet_}
    {seed_}

    Examples
    --------
    >>> from sklearn_entropy import RatioCropAugmenter
    >>> augmenter = RatioCropAugmenter(12, n_candidates="all", offset_ratio=0.5, T=12, n=3, pick="min")
    >>> augmenter.fit_transform(["ACGTTGCATT" + "CAG" * 4 + "TGACTAGGCT"]).tolist()
    ['CAGCAGCAGCAG']
    """

    _parameter_constraints = {**_WeightedCropAugmenter._parameter_constraints, "T": [integer(1)]}

    def __init__(
        self,
        target_len: int = TARGET_LEN,
        *,
        n_candidates: int | str = N_CANDIDATES,
        offset_ratio: float = OFFSET_RATIO,
        alpha: float = 1.0,
        beta: float = 0.0,
        T: int = 22,
        n: int = 1,
        pick: str = "closest",
        random_state: Any = None,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.target_len = target_len
        self.n_candidates = n_candidates
        self.offset_ratio = offset_ratio
        self.alpha = alpha
        self.beta = beta
        self.T = T
        self.n = n
        self.pick = pick
        self.random_state = random_state
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def _check_settings(self, alphabet: Alphabet) -> None:
        check_setting(self.T, self.n, alphabet.size)
        if 2 * self.n > self.target_len:
            raise ValueError(f"A crop needs two tuples, so with n={self.n}, target_len must be {2 * self.n} or more.")

    def _measure(self, codes: NDArray, starts: NDArray, ends: NDArray) -> NDArray[np.float64]:
        return rank_ranges(codes, starts, ends, int(self.T), int(self.n), self._alphabet.size, "mean_entropy", "ratio")
