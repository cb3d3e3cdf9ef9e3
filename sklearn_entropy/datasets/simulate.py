"""Seeded simulators. Their output is simulated, not measured."""

from itertools import product
from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state, check_scalar

from ..io.reading import sequence_frame

Seed = int | np.random.RandomState | None
SENSE_CODONS = [codon for codon in map("".join, product("ACGT", repeat=3)) if codon not in ("TAA", "TAG", "TGA")]


def make_coding_sequences(
    n_samples: int = 200, *, min_length: int = 300, max_length: int = 1200, random_state: Seed = 0
) -> pd.DataFrame:
    """Simulate DNA with codon bias, and shuffled DNA of the same lengths and composition.

    Neither length nor composition tells the classes apart. Only the order of the letters does.

    Parameters
    ----------
    n_samples : int, default=200
        The number of sequences. The labels ``coding`` and ``noncoding`` alternate.
    min_length, max_length : int, default=300 and 1200
        Lengths are drawn evenly from this range.
    random_state : int, RandomState or None, default=0
        The seed.

    Returns
    -------
    pandas.DataFrame
        Columns ``id``, ``sequence`` and ``label``.

    Examples
    --------
    >>> from sklearn_entropy.datasets import make_coding_sequences
    >>> make_coding_sequences(4).label.tolist()
    ['coding', 'noncoding', 'coding', 'noncoding']
    """
    rng = check_random_state(random_state)
    usage = rng.permutation(np.geomspace(1, 60, len(SENSE_CODONS)))
    sequences = []
    for row, length in enumerate(_lengths(n_samples, min_length, max_length, rng)):
        coding = "".join(rng.choice(SENSE_CODONS, length // 3 + 1, p=usage / usage.sum()))[:length]
        sequences.append("".join(rng.permutation(list(coding))) if row % 2 else coding)
    return _alternating(sequences, "coding", "noncoding")


def make_repeat_expansions(
    n_samples: int = 24,
    *,
    min_length: int = 1500,
    max_length: int = 3000,
    motifs: tuple[str, ...] = ("CAG", "CTG", "CGG", "GAA"),
    normal_copies: tuple[int, int] = (5, 15),
    expanded_copies: tuple[int, int] = (40, 120),
    random_state: Seed = 0,
) -> pd.DataFrame:
    """Simulate genes that hold a short or an expanded tandem repeat, at a random place.

    Both classes have the same lengths, and the same range of GC content (35% to 60%) around the repeat.

    Parameters
    ----------
    n_samples : int, default=24
        The number of genes. The labels ``expanded`` and ``normal`` alternate.
    min_length, max_length : int, default=1500 and 3000
        Lengths are drawn evenly from this range.
    motifs : tuple of str, default=("CAG", "CTG", "CGG", "GAA")
        Each gene repeats one of these.
    normal_copies, expanded_copies : (int, int), default=(5, 15) and (40, 120)
        The least and most copies of the motif in each class.
    random_state : int, RandomState or None, default=0
        The seed.

    Returns
    -------
    pandas.DataFrame
        Columns ``id``, ``sequence`` and ``label``.

    Examples
    --------
    >>> from sklearn_entropy.datasets import make_repeat_expansions
    >>> genes = make_repeat_expansions(2, motifs=("CAG",))
    >>> [("CAG" * 40 in gene) for gene in genes.sequence]
    [True, False]
    """
    longest_repeat = max(map(len, motifs)) * max(*normal_copies, *expanded_copies)
    if longest_repeat > min_length:
        raise ValueError(f"A repeat of up to {longest_repeat} letters does not fit in min_length={min_length}.")
    rng = check_random_state(random_state)
    sequences = []
    for row, length in enumerate(_lengths(n_samples, min_length, max_length, rng)):
        least, most = normal_copies if row % 2 else expanded_copies
        repeat = motifs[rng.randint(len(motifs))] * rng.randint(least, most + 1)
        gc = rng.uniform(0.35, 0.6)
        gene = "".join(rng.choice(list("ACGT"), length - len(repeat), p=np.array([1 - gc, gc, gc, 1 - gc]) / 2))
        start = rng.randint(len(gene) + 1)
        sequences.append(gene[:start] + repeat + gene[start:])
    return _alternating(sequences, "expanded", "normal")


def _lengths(n_samples: int, min_length: int, max_length: int, rng: np.random.RandomState) -> list[int]:
    check_scalar(n_samples, "n_samples", Integral, min_val=1)
    check_scalar(min_length, "min_length", Integral, min_val=1, max_val=max_length)
    return rng.randint(min_length, max_length + 1, n_samples).tolist()


def _alternating(sequences: list[str], *labels: str) -> pd.DataFrame:
    rows = range(len(sequences))
    data = sequence_frame([f"simulated{row + 1}" for row in rows], sequences, [labels[row % 2] for row in rows])
    data.attrs = {"status": "simulated", "positive_class": labels[0]}
    return data
