"""Building and searching tables of entropy levels."""

import math

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel


@kernel
def merge_levels(keys: NDArray, log_masses: NDArray, log_cdf: NDArray) -> int:
    """Merge equal neighbours among sorted keys, in place, and fill the log CDF. Return how many remain."""
    n = 0
    for i in range(keys.size):
        if n and keys[i] == keys[n - 1]:
            log_masses[n - 1] = np.logaddexp(log_masses[n - 1], log_masses[i])
        else:
            keys[n], log_masses[n] = keys[i], log_masses[i]
            n += 1
    scale, total = -np.inf, 0.0
    for i in range(n):
        if log_masses[i] > scale + 30:
            scale, total = log_masses[i], total * math.exp(scale - log_masses[i])
        total += math.exp(log_masses[i] - scale)
        log_cdf[i] = scale + math.log(total)
    return n


@inline
def _bucket(depth: int, shift: int) -> int:
    """The leading bits of the depth as a float: buckets are narrow near the top level, where blocks crowd."""
    return (np.float64(depth + (1 << 40)).view(np.int64) - ((1023 + 40) << 52)) >> shift  # type: ignore[return-value]


@kernel
def make_guide(keys: NDArray, shift: int) -> NDArray:
    """For each bucket, the last level that lies in it or deeper. It spares a search most cache misses."""
    guide = np.zeros(_bucket(keys[-1], shift) + 2, np.int32)
    for i in range(keys.size):
        guide[_bucket(keys[-1] - keys[i], shift)] = i
    for bucket in range(guide.size - 2, -1, -1):
        guide[bucket] = max(guide[bucket], guide[bucket + 1])
    return guide


@kernel
def look_up(
    keys: NDArray, log_cdf: NDArray, guide: NDArray, shift: int, queries: NDArray, interpolate: bool, out: NDArray
) -> None:
    """The log CDF at each query: at the last level not above it, or interpolated towards the next."""
    top, found, spans = keys[-1], np.empty(128, np.int64), np.empty(128, np.int64)
    # Short passes over many queries, rather than one search after another, let cache misses overlap.
    for first in range(0, queries.size, found.size):
        some, widest = queries[first : first + found.size], 1
        for i in range(some.size):
            bucket = _bucket(max(top - some[i], 0), shift)
            found[i] = guide[index(bucket + 1)]
            spans[i] = guide[index(bucket)] - found[i] + 1
            widest = max(widest, spans[i])
        while widest > 1:
            widest -= widest >> 1
            for i in range(some.size):
                half = spans[i] >> 1
                found[i] += half * (keys[index(found[i] + half)] <= some[i])
                spans[i] -= half
        for i in range(some.size):
            at, query = index(found[i]), min(some[i], top)
            value = log_cdf[at]
            if interpolate and query > keys[at]:
                after = index(found[i] + 1)
                value += (log_cdf[after] - value) * ((query - keys[at]) / (keys[after] - keys[at]))
            out[index(first + i)] = value
