"""From encoded sequences to entropy-rank ratios."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..kernels.blocks import block_keys, log_means, mean_keys
from ..kernels.partitions import key_terms
from .convolution import convolved_log_ranks
from .uniform import short_log_ranks, uniform_table

AGGREGATES = ("mean_entropy", "mean_rank", "convolution")
OUTPUTS = ("log_ratio", "ratio", "entropy")


def rank_ranges(
    codes: NDArray, starts: NDArray, ends: NDArray, T: int, n: int, n_letters: int, aggregate: str, output: str
) -> NDArray[np.float64]:
    """One value for each range ``codes[start:end]``."""
    keys, offsets, n_tuples = block_keys(codes, starts, ends, T, n, n_letters, key_terms())
    means = mean_keys(keys, offsets)
    if output == "entropy":
        return bits(means, n_tuples)
    m, n_cells, n_blocks = T // n, n_letters**n, np.diff(offsets)
    # One block has a level of its own, which an approximate table may omit: it must not be interpolated.
    several, log_ranks = n_blocks > 1, np.empty(means.size)
    log_ranks[~several] = uniform_log_ranks(means[~several], n_tuples[~several], m, n_cells)
    if several.any():
        if aggregate == "mean_entropy":
            log_ranks[several] = uniform_table(m, n_cells).log_rank(means[several], interpolate=True)
        elif aggregate == "mean_rank":
            log_ranks[several] = log_means(uniform_table(m, n_cells).log_rank(keys), offsets)[several]
        else:
            sums = np.add.reduceat(keys, offsets[:-1])
            log_ranks[several] = convolved_log_ranks(means[several], sums[several], n_blocks[several], m, n_cells)
    return as_output(log_ranks, output)


def uniform_log_ranks(keys: NDArray, n_tuples: NDArray, m: int, n_cells: int) -> NDArray[np.float64]:
    """Rank each key among words of its own number of tuples, which is ``m`` for a whole block."""
    whole = n_tuples == m
    out = uniform_table(m, n_cells).log_rank(keys) if whole.any() else np.empty(keys.size)
    if whole.all():
        return out
    short = np.flatnonzero(~whole)
    for size, rows in grouped(n_tuples[short]):
        out[short[rows]] = short_log_ranks(keys[short[rows]], size, n_cells) if size >= 2 else np.nan
    return out


def grouped(labels: NDArray[np.int64]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each distinct label, with the places where it stands."""
    order = np.argsort(labels, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if labels.size else ():
        yield int(labels[rows[0]]), rows


def bits(keys: NDArray, n_tuples: NDArray) -> NDArray[np.float64]:
    return keys / np.where(n_tuples >= 2, n_tuples * float(key_terms()[2] // 2), np.nan)


def as_output(log_ranks: NDArray[np.float64], output: str) -> NDArray[np.float64]:
    return np.exp(log_ranks, out=log_ranks) if output == "ratio" else np.divide(log_ranks, math.log(10), out=log_ranks)
