"""A distribution over keys, as a sorted table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..kernels.levels import look_up, make_guide, merge_levels


@dataclass(frozen=True, eq=False)
class Table:
    keys: NDArray[np.int64]
    log_masses: NDArray[np.float64]
    log_cdf: NDArray[np.float64]
    exact: bool

    @classmethod
    def merge(cls, keys: NDArray, log_probabilities: NDArray, complete: bool = True) -> Self:
        """Sort outcomes and merge ties. A complete list is normalised, which removes shared rounding."""
        order = np.argsort(keys)
        # NumPy, unlike numba, puts large arrays on huge pages, which suits scattered look-ups.
        keys, log_masses, log_cdf = keys[order], log_probabilities[order], np.empty(keys.size)
        n = merge_levels(keys, log_masses, log_cdf)
        keys, log_masses, log_cdf = keys[:n], log_masses[:n], log_cdf[:n]
        if complete:
            log_masses -= log_cdf[-1]
            log_cdf -= log_cdf[-1]
        return cls(keys, log_masses, np.minimum(log_cdf, 0, out=log_cdf), complete)

    @classmethod
    def from_cdf(cls, keys: NDArray, log_cdf: NDArray) -> Self:
        """An approximate table, from estimates of the CDF at ascending keys that end at the top level."""
        log_cdf = np.minimum(np.maximum.accumulate(log_cdf), 0)
        log_cdf[-1] = 0
        rises = np.diff(log_cdf, prepend=-np.inf)
        keys, log_cdf, rises = keys[rises > 0], log_cdf[rises > 0], rises[rises > 0]
        return cls(keys, log_cdf + np.log(-np.expm1(-rises)), log_cdf, exact=False)

    def log_rank(self, queries: NDArray[np.int64], interpolate: bool = False) -> NDArray[np.float64]:
        out = np.empty(queries.size)
        look_up(self.keys, self.log_cdf, *self._guide, queries, interpolate, out)
        return out

    @cached_property
    def _guide(self) -> tuple[NDArray[np.int32], int]:
        shift = 52 - int(np.clip(self.keys.size.bit_length() - 3, 2, 15))
        return make_guide(self.keys, shift), shift
