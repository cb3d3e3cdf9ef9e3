"""The distribution G of one block's entropy under the uniform null.

Up to ten million partitions are listed in full. Beyond that, the likely partitions are listed where they
carry nearly all the mass, which is where single levels are heavy. Elsewhere G is smooth, and inverted.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..kernels.partitions import KEY_SCALE, MAX_TUPLES, count_partitions, enumerate_partitions, key_terms
from .caching import once, remember_answers
from .inversion import lower_tail, sharpen
from .multinomial import Multinomial
from .table import Table

EXACT_PARTITIONS = 10**7
MAX_CELLS = 4**8
MAX_APPROXIMATE_CELLS = 400
RATIO_ERROR = 1e-3
SMALL_PARTITIONS = 20_000  # tables this small are kept for every length of short sequence
LOWEST_SPREAD = 32  # blocks with fewer tuples than this outside one cell are always listed
ANY_STEPS = 2**62
EXACT_FLOORS = (-42.0, -64.0, -128.0, -256.0, -np.inf)
APPROXIMATE_FLOORS = (-10.0, -13.0, -17.0, -22.0, -30.0, -42.0, -60.0, -84.0)


def is_exact(m: int, n_cells: int) -> bool:
    return count_partitions(m, n_cells) <= EXACT_PARTITIONS


def check_setting(T: int, n: int, n_letters: int, name: str = "T") -> None:
    """Refuse a (T, n) past the limits, and say what would work. ``name`` is the caller's word for T."""
    if 2 * n > T:
        raise ValueError(f"A block needs two tuples, so with n={n}, {name} must be {2 * n} or more. Got {name}={T}.")
    if T > MAX_TUPLES:
        raise ValueError(f"{name}={T} is past the limit. Use {name} up to {MAX_TUPLES:,}.")
    any_T, short_T = (int(math.log(most + 0.5, n_letters)) for most in (MAX_APPROXIMATE_CELLS, MAX_CELLS))
    if n > short_T or (n > any_T and not is_exact(T // n, n_letters**n)):
        raise ValueError(
            f"{name}={T} with n={n} is past the limits. For this alphabet, use n up to {any_T}, "
            f"or n up to {short_T} with at most 76 tuples in a block."
        )


def uniform_law(m: int, n_cells: int) -> Multinomial:
    return Multinomial(m, np.array([1 / n_cells]), np.array([n_cells]))


@once
def uniform_table(m: int, n_cells: int) -> Table:
    if is_exact(m, n_cells):
        listed = enumerate_partitions(m, n_cells, -np.inf, ANY_STEPS)
        assert listed is not None
        return Table.merge(*listed[:2])
    likely = list(_likely_levels(m, n_cells))[-1:]
    law = uniform_law(m, n_cells)
    tables = [_lowest_levels(m, n_cells)[0], *(table for table, _ in likely)]
    keys = np.unique(np.concatenate([fine_grid(law, top_key(m, n_cells)), *(table.keys for table in tables)]))
    return Table.from_cdf(keys, _log_ranks(keys, m, n_cells, iter(likely)))


def fine_grid(law: Multinomial, top_key: int) -> NDArray[np.int64]:
    """Keys so close that the CDF hardly moves between them: evenly spaced in the bulk, then ever wider."""
    depths = law.spread * np.r_[np.arange(-7, 8, 1 / 4000), 8 * 1.0005 ** np.arange(20_000)]
    keys = ((law.mean - depths[depths < law.mean]) * KEY_SCALE).astype(np.int64)
    return np.r_[0, keys[keys < top_key][::-1], top_key]


def short_log_ranks(keys: NDArray[np.int64], m: int, n_cells: int) -> NDArray[np.float64]:
    """Ranks among words of ``m`` tuples, without the whole table: each length of sequence needs its own."""
    if count_partitions(m, n_cells) <= SMALL_PARTITIONS:
        return uniform_table(m, n_cells).log_rank(keys)
    return _on_demand(keys, m, n_cells)


@remember_answers
def _on_demand(keys: NDArray[np.int64], m: int, n_cells: int) -> NDArray[np.float64]:
    return _log_ranks(keys, m, n_cells, _likely_levels(m, n_cells))


def top_key(m: int, n_cells: int) -> int:
    count, spare = divmod(m, n_cells)
    terms = key_terms()
    return int(terms[m] - spare * terms[count + 1] - (n_cells - spare) * terms[count])


def _likely_levels(m: int, n_cells: int) -> Iterator[tuple[Table, float]]:
    """Ever longer lists of the likeliest levels, each with a bound on the log mass that it misses."""
    floors, steps = (EXACT_FLOORS, ANY_STEPS) if is_exact(m, n_cells) else (APPROXIMATE_FLOORS, 2000 * max(m, 1000))
    for floor in floors:
        listed = enumerate_partitions(m, n_cells, floor, steps)
        if listed is None:
            return
        if not listed[0].size:
            continue
        table = Table.merge(*listed[:2], complete=False)
        unlisted = math.log(1e-10 - math.expm1(table.log_cdf[-1]))
        yield table, min(floor + math.log(listed[2]), unlisted) if listed[2] else -np.inf


def _lowest_levels(m: int, n_cells: int) -> tuple[Table, int]:
    """The most ordered levels, which lie far apart, and the key below which none is missing."""
    listed = enumerate_partitions(m, n_cells, -np.inf, 10**6, least_top=m - LOWEST_SPREAD + 1)
    assert listed is not None
    terms = key_terms()
    return Table.merge(*listed[:2], complete=False), terms[m] - terms[m - LOWEST_SPREAD] - terms[LOWEST_SPREAD]


def _log_ranks(keys: NDArray, m: int, n_cells: int, likely: Iterator[tuple[Table, float]]) -> NDArray[np.float64]:
    out, pending = np.full(keys.size, np.nan), np.arange(keys.size)
    log_precision = math.log(1e-10 if is_exact(m, n_cells) else 1e-4)
    table = None
    for table, log_missing in likely:
        values = np.where(keys[pending] >= table.keys[0], table.log_rank(keys[pending]), -np.inf)
        usable = log_missing <= np.minimum(values + math.log(0.03), math.log(RATIO_ERROR / 5))
        out[pending[usable]] = values[usable]
        pending = pending[log_missing > values + log_precision]
        if not pending.size:
            break
    if (smooth := np.isnan(out)).any():
        law, x = uniform_law(m, n_cells), keys[smooth] / KEY_SCALE
        out[smooth] = lower_tail(law, x)
        if table is not None:
            out[smooth] = sharpen(law, x, out[smooth], table.keys / KEY_SCALE, np.exp(table.log_masses))
        lowest, limit = _lowest_levels(m, n_cells)
        out[keys < limit] = lowest.log_rank(keys[keys < limit])
    return out
