"""The figures of the rank paper, and profiles."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import scipy.stats
from matplotlib.axes import Axes
from numpy.typing import NDArray
from sklearn.utils import check_consistent_length

from ..encoding.alphabets import DNA
from ..encoding.containers import as_strings
from ..encoding.encoder import as_text, choose_alphabet, encode
from ..estimators.entropy_rank import EntropyRankTransformer, entropy_distribution
from ..kernels.blocks import range_entropies
from ..kernels.compression import compression_rates
from ..kernels.letters import has_letters, letter_counts
from ..kernels.windows import word_ids
from ..ranks.uniform import MAX_CELLS
from .common import axes, legend

MOST_STEMS = 2000


def plot_distribution(T: int = 20, n: int = 1, alphabet: str = "dna", *, ax: Axes | None = None) -> Axes:
    """Plot the distribution G of block entropies (the rank paper's Figure 4).

    Parameters
    ----------
    T, n, alphabet
        As in :func:`~sklearn_entropy.entropy_distribution`. Many levels are drawn as a histogram.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    """
    G, ax = entropy_distribution(T, n, alphabet), axes(ax)
    if G.levels.size <= MOST_STEMS:
        ax.vlines(G.levels, 0, G.probabilities)
    else:
        low, high = G.levels[np.searchsorted(G.cdf, [1e-5, 1 - 1e-6])]
        ax.stairs(*np.histogram(G.levels, 100, (low, high), weights=G.probabilities), fill=True)
    ax.set(xlabel="Block entropy (bits)", ylabel="Share of all words", title=f"G for T = {T}, n = {n}", ylim=(0, None))
    return ax


def plot_block_entropy(X: Any, n: int = 1, n_blocks: Iterable[int] | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot mean block entropy against the number of blocks (Figures 1 and 2), averaged over sequences.

    Parameters
    ----------
    X : sequences
        Each is cut into N blocks of ``length // N`` letters.
    n : int, default=1
        The tuple size.
    n_blocks : iterable of int, optional
        The values of N. By default about a hundred, from 1 to the shortest length.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    """
    rows, size = _encoded_rows(X)
    shortest = min(map(len, rows))
    counts = np.unique(np.linspace(1, max(shortest, 1), 101, dtype=int)) if n_blocks is None else list(n_blocks)
    ax = axes(ax)
    ax.plot(counts, np.nanmean([_mean_entropies(row, counts, n, size) for row in rows], axis=0), ".-", label=f"n = {n}")
    ax.set(xlabel="Number of blocks N", ylabel="Mean block entropy (bits)")
    ax.legend(frameon=False)
    return ax


def plot_tuple_entropy(X: Any, tuple_sizes: Iterable[int] = range(1, 51), *, ax: Axes | None = None) -> Axes:
    """Plot the entropy of whole sequences against the tuple size (Figure 3), averaged over sequences.

    Parameters
    ----------
    X : sequences
        The sequences.
    tuple_sizes : iterable of int, default=range(1, 51)
        The values of n.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    """
    (rows, size), sizes, ax = _encoded_rows(X), list(tuple_sizes), axes(ax)
    ax.plot(sizes, [np.mean([_whole_entropy(row, n, size) for row in rows]) for n in sizes], ".-")
    ax.set(xlabel="Tuple size n", ylabel="Entropy (bits)")
    return ax


def plot_gc_complexity(
    X: Any, y: Any = None, complexity: str = "ratio", T: int = 22, n: int = 1, *, ax: Axes | None = None
) -> Axes:
    """Plot GC content against a measure of complexity, by class (Figures 5 to 10).

    Parameters
    ----------
    X : sequences
        Nucleotide sequences.
    y : array-like, optional
        Their classes.
    complexity : {"ratio", "log_ratio", "shannon", "kolmogorov"}, default="ratio"
        The rank ratio at (T, n), the entropy of the whole sequence's n-tuples, or zlib's bytes per letter.
    T, n : int, default=22 and 1
        The block size and the tuple size.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    """
    sequences = as_strings(X)
    labels = np.array(["all"] * len(sequences) if y is None else list(map(str, y)))
    check_consistent_length(sequences, labels)
    batch = encode(as_text(sequences), DNA)
    ranges = (batch.codes, batch.offsets[:-1], batch.offsets[1:])
    if complexity in ("ratio", "log_ratio"):
        values = np.ravel(EntropyRankTransformer(T, n, output=complexity, alphabet="dna").fit_transform(sequences))
        name = f"{'R' if complexity == 'ratio' else 'log10 R'} at T = {T}, n = {n}"
    elif complexity == "shannon":
        values = np.ravel([_whole_entropy(batch.row(row), n, DNA.size) for row in range(len(sequences))])
        name = f"Shannon entropy at n = {n} (bits)"
    elif complexity == "kolmogorov":
        values, name = compression_rates(*ranges, DNA.size), "Compressed bytes per letter (zlib)"
    else:
        raise ValueError(f"complexity must be ratio, log_ratio, shannon or kolmogorov. Got {complexity!r}.")
    counts = letter_counts(*batch, DNA.size)
    gc = counts[:, 1:3].sum(axis=1) / np.where(counts.any(axis=1), counts.sum(axis=1), np.nan)
    ax, classes = axes(ax), np.unique(labels)
    points = [ax.scatter(values[labels == label], gc[labels == label], s=14, alpha=0.7) for label in classes]
    if y is not None:
        legend(ax, points, classes)
    ax.set(xlabel=name, ylabel="GC content")
    return ax


def plot_profile(profile: pd.DataFrame, *, ylabel: str | None = None, ax: Axes | None = None) -> Axes:
    """Plot a profile, with one line for each sequence.

    Parameters
    ----------
    profile : pandas.DataFrame
        What :func:`~sklearn_entropy.entropy_profile` returned.
    ylabel : str, optional
        By default, the name of the profile's measure.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    """
    ax, by_row = axes(ax, (8, 3)), profile.groupby("row")
    lines = [ax.plot((windows.start + windows.end) / 2, windows.value, linewidth=1)[0] for _, windows in by_row]
    if 1 < len(lines) <= 10:
        legend(ax, lines, (f"row {row}" for row in by_row.groups))
    ax.set(xlabel="Position of the window's centre", ylabel=ylabel or profile.attrs.get("measure", "value"))
    return ax


def _encoded_rows(X: Any) -> tuple[list[NDArray[np.uint8]], int]:
    sequences = as_strings(X)
    alphabet = choose_alphabet(sequences, "auto")
    batch = encode(as_text(sequences), alphabet)
    usable = np.flatnonzero(has_letters(*batch, alphabet.size))
    if not usable.size:
        raise ValueError("X has no letters to plot.")
    return [batch.row(row) for row in usable.tolist()], alphabet.size


def _mean_entropies(codes: NDArray[np.uint8], n_blocks: Iterable[int], n: int, n_letters: int) -> list[float]:
    """A block too short for one tuple counts as 0, as in the paper's Figure 2."""
    if n_letters**n > MAX_CELLS:
        raise ValueError(f"n={n} is too large for this plot. plot_tuple_entropy takes any n.")
    means = []
    for count in n_blocks:
        edges = np.arange(count + 1) * (codes.size // count)
        entropies = pd.Series(range_entropies(codes, edges[:-1], edges[1:], n, n_letters))
        means.append(entropies.mean() if edges[1] >= n else 0.0)
    return means


def _whole_entropy(codes: NDArray[np.uint8], n: int, n_letters: int) -> float:
    tuples = word_ids(codes, n, n_letters)[0][::n]
    return float(scipy.stats.entropy(np.unique(tuples[tuples > 0], return_counts=True)[1], base=2))
