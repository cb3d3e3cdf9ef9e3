"""Exact integer keys for block entropies, and the enumeration of partitions with their probabilities.

The logarithm of each prime is rounded to fixed point once, and all other logarithms are sums of those.
Two partitions with equal products of p^p therefore get equal keys: every tie is kept.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from .._jit import index, kernel

MAX_TUPLES = 10_000
KEY_SCALE = 2.0**45  # MAX_TUPLES * ln(MAX_TUPLES) must stay below 2**62 / KEY_SCALE


@cache
def key_terms() -> NDArray[np.int64]:
    """``c ln c`` in fixed point. The key of counts that add up to m is ``terms[m] - sum(terms[counts])``."""
    logs = np.zeros(MAX_TUPLES + 1, np.int64)
    for prime in range(2, MAX_TUPLES + 1):
        if logs[prime] == 0:
            power = prime
            while power <= MAX_TUPLES:
                logs[power::power] += round(math.log(prime) * KEY_SCALE)
                power *= prime
    return logs * np.arange(MAX_TUPLES + 1)


@cache
def count_partitions(m: int, n_cells: int) -> float:
    """The number of partitions of ``m`` into at most ``n_cells`` parts."""
    return float(_partition_counts(m, min(m, n_cells))[m])


def enumerate_partitions(
    m: int, n_cells: int, log_floor: float, most_steps: int, least_top: int = 0
) -> tuple[NDArray[np.int64], NDArray[np.float64], int] | None:
    """Keys and log probabilities of all partitions more likely than the floor, under the uniform null.

    Also returns the number of branches cut, each less likely than the floor. None if the steps run out.
    Partitions whose largest part is below ``least_top`` are left out.
    """
    size = int(min(count_partitions(m, n_cells), most_steps))
    keys, log_probabilities = np.empty(size, np.int64), np.empty(size)
    log_factorials = gammaln(np.arange(max(m, n_cells) + 1) + 1.0)
    log_series = np.logaddexp.accumulate(np.arange(m + 1) * math.log(m / n_cells) - log_factorials[: m + 1])
    logs = np.log(np.maximum(np.arange(n_cells + 1), 1))
    found, cut = _enumerate(
        m,
        n_cells,
        log_floor,
        most_steps,
        least_top,
        key_terms(),
        log_factorials,
        log_series,
        logs,
        keys,
        log_probabilities,
    )
    return None if found < 0 else (keys[:found], log_probabilities[:found], cut)


@kernel
def _partition_counts(m: int, most_parts: int) -> NDArray:
    counts = np.zeros(m + 1)
    counts[0] = 1
    for part in range(1, most_parts + 1):
        for total in range(part, m + 1):
            counts[total] += counts[total - part]
    return counts


@kernel
def _enumerate(
    m: int,
    n_cells: int,
    log_floor: float,
    most_steps: int,
    least_top: int,
    terms: NDArray,
    log_factorials: NDArray,
    log_series: NDArray,
    logs: NDArray,
    keys: NDArray,
    log_probabilities: NDArray,
) -> tuple[int, int]:
    """Depth first over (part, copies), from the largest part down."""
    log_mean = math.log(m / n_cells)
    stack, log_weights = np.empty((m + 2, 5), np.int64), np.empty(m + 2)
    left, cells, part, copies, key = m, n_cells, m, 0, terms[m]
    log_weight = log_factorials[m] - m * logs[n_cells]
    depth = found = cut = 0
    for _ in range(most_steps):
        copies = max(copies + 1, left - cells * (part - 1))  # fewer would not fit in the other cells
        if copies * part > left and (part - 1) * cells >= left:
            part -= 1
            copies = max(1, left - cells * (part - 1))
        if copies * part > left or copies > cells or (depth == 0 and part < least_top):
            depth -= 1
            if depth < 0:
                return found, cut
            left, cells, part, copies, key = stack[depth]
            log_weight = log_weights[depth]
            continue
        rest, free = left - copies * part, cells - copies
        weight = log_weight + log_factorials[index(cells)] - log_factorials[index(free)]
        weight -= log_factorials[index(copies)] + copies * log_factorials[index(part)]
        # Two bounds on the weight of all completions: with no cap on their parts, and Chernoff's with it.
        uncapped = rest * logs[index(free)] - log_factorials[index(rest)]
        if weight + min(uncapped, free * log_series[index(part - 1)] - rest * log_mean) < log_floor:
            cut += 1
        elif rest == 0:
            keys[found], log_probabilities[found] = key - copies * terms[part], weight
            found += 1
        else:
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = left, cells, part
            stack[depth, 3], stack[depth, 4], log_weights[depth] = copies, key, log_weight
            depth += 1
            key -= copies * terms[part]
            left, cells, part, copies, log_weight = rest, free, min(part - 1, rest), 0, weight
    return -1, cut
