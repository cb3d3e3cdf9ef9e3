"""The distribution of one block's entropy among random words of a given letter composition."""

import threading
from functools import lru_cache, reduce

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from ..kernels.partitions import KEY_SCALE, count_partitions, key_terms
from ..kernels.series import add_cells
from .caching import remember_answers
from .inversion import lower_tail
from .multinomial import Multinomial
from .table import Table
from .uniform import fine_grid, top_key, uniform_table

Composition = tuple[int, ...]  # sorted weights of the letters; which letter has which cannot change an entropy

DOMINANT_LETTER = 0.47
COARSE_STEPS, FINE_STEPS = 5, 12  # in the share of an average letter
MOST_MOVES = 5e7


def null_compositions(letter_counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Round each row's composition, so that similar sequences share one table.

    No genome has much more than 45% of one base. A record that does is itself a repeat, and would look
    ordinary among words like it, so it gets the uniform composition.
    """
    totals, n_letters = letter_counts.sum(axis=1, keepdims=True), letter_counts.shape[1]
    shares = np.sort(letter_counts) / np.maximum(totals, 1)
    # A read's composition is mostly noise, and rounding it finely would need thousands of tables.
    steps = np.where(totals < 100 * n_letters, COARSE_STEPS, FINE_STEPS) * n_letters
    weights = np.maximum(np.rint(shares * steps), 1).astype(np.int64)
    weights[shares[:, -1] > DOMINANT_LETTER] = 1
    return weights


def composition_log_ranks(
    keys: NDArray[np.int64], m: int, full_m: int, n: int, composition: Composition
) -> NDArray[np.float64]:
    """Rank blocks of ``m`` tuples. Blocks of ``full_m`` are the common ones, and get a table."""
    n_cells = len(composition) ** n
    exact_up_to = _exact_reach(full_m, n_cells)
    if m <= exact_up_to:
        return _exact_table(m, exact_up_to, n, composition).log_rank(keys)
    return _smooth_table(m, n, composition).log_rank(keys) if m == full_m else _smooth(keys, m, n, composition)


def _cell_probabilities(n: int, composition: Composition) -> NDArray[np.float64]:
    return reduce(np.multiply.outer, [np.array(composition, dtype=float)] * n).ravel() / float(sum(composition)) ** n


@lru_cache
def _exact_reach(most: int, n_cells: int) -> int:
    """The longest block whose exact distribution is quick to find."""
    states = moves = 0.0
    for m in range(most + 1):
        moves += states * n_cells
        if moves > MOST_MOVES:
            return m - 1
        states += count_partitions(m, n_cells)
    return most


@lru_cache(8)
def _states(m: int, n_cells: int) -> tuple[list[NDArray], NDArray, NDArray, NDArray]:
    """Every (total, level) up to ``m`` tuples, and where one more cell leads from each."""
    terms = key_terms()
    levels = [np.zeros(1, np.int64)] + [uniform_table(total, n_cells).keys for total in range(1, m + 1)]
    first_state = np.cumsum([0, *map(len, levels)])
    moves = []
    for total, keys in enumerate(levels):
        targets = np.empty((keys.size, m - total), np.int32)
        for after in range(total + 1, m + 1):
            wanted = keys + terms[after] - terms[total] - terms[after - total]
            at = np.minimum(np.searchsorted(levels[after], wanted), len(levels[after]) - 1)
            targets[:, after - total - 1] = np.where(levels[after][at] == wanted, first_state[after] + at, -1)
        moves.append(targets.ravel())
    first_move = np.cumsum(np.r_[0, np.repeat(m - np.arange(m + 1), np.diff(first_state))])
    return levels, first_state, first_move, np.concatenate(moves)


@cached(LRUCache(2**26, getsizeof=lambda masses: masses.nbytes), lock=threading.Lock())
def _state_masses(m: int, n: int, composition: Composition) -> NDArray[np.float64]:
    return add_cells(m * _cell_probabilities(n, composition), *_states(m, len(composition) ** n)[1:])


def _exact_table(m: int, most: int, n: int, composition: Composition) -> Table:
    levels, first_state, _, _ = _states(most, len(composition) ** n)
    masses = _state_masses(most, n, composition)[first_state[m] : first_state[m + 1]]
    return Table.merge(levels[m], np.log(masses))


def _law(m: int, n: int, composition: Composition) -> Multinomial:
    return Multinomial(m, *np.unique(_cell_probabilities(n, composition), return_counts=True))


@lru_cache(64)
def _smooth_table(m: int, n: int, composition: Composition) -> Table:
    law = _law(m, n, composition)
    keys = fine_grid(law, top_key(m, len(composition) ** n))
    return Table.from_cdf(keys, lower_tail(law, keys / KEY_SCALE))


@remember_answers
def _smooth(keys: NDArray[np.int64], m: int, n: int, composition: Composition) -> NDArray[np.float64]:
    return lower_tail(_law(m, n, composition), keys / KEY_SCALE)
