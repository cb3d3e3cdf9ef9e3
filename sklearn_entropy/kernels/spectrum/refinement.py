"""Following the k-mers that repeat to longer k.

Positions that share a k-mer share a key, and a table has a cell for each key. Most repeats are mere pairs, which
one comparison settles for every k. Larger groups are split by their next letter, and tallied again.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import NDArray

from ..._jit import helper, index, inline, signed, splice
from .pyramid import fold
from .workspace import FEW, Workspace, clear, record_cells

NARROW, WIDE = 16, 32  # the bits of a cell that hold its count


@splice
def count_keys(
    positions: NDArray, shared: int, depth: int, top: int, size: int, n_letters: int, k_max: int, work: Workspace
) -> None:
    """Record every level above ``shared``, given the positions' cells of a cleared pyramid in ``work.keys``."""
    table, k, n = work.pyramid, shared + depth, positions.size
    n_twins, merged, earlier_groups = 0, False, 0
    while n:
        count_bits = NARROW if (positions.size if n_twins else n) < FEW else WIDE
        n = _tally(work.keys[:n], table, work.pairs, count_bits)
        for twin in work.twins[:n_twins]:
            table[twin[1]] += twin[2]
        if top:
            fold(table[:size], shared, depth, top, count_bits, n_letters, work)
        if k == k_max and size - top <= 2 * n:
            record_cells(k, table[top:size], count_bits, work)
            break
        if count_bits == NARROW:
            n = _take_pairs(positions, n, table, top, k, k_max, n_letters, work)
        else:
            n = _drop_singles(positions[:n], work.keys, table, top)
        if not n:
            break
        n, n_groups = _split_groups(positions, n, table, k, count_bits, n_letters, work)
        record_cells(k, work.groups[:n_groups], count_bits, work)
        if k == k_max:
            break
        for twin in work.twins[:n_twins]:
            twin[1] = ~table[twin[1]] * n_letters + work.text[index(twin[0] - k)]
        k, table, top, size = k + 1, work.table, 0, n_groups * n_letters
        if earlier_groups:
            hardly_split = 2 * n_groups < 3 * earlier_groups
        else:  # where most letters are rare, as kept ambiguity codes are, large groups alone are no sign of repeats
            hardly_split = n > 32 * n_groups and 2 * n_groups < 1 << 2 * depth
        if not merged and n > 8 * n_groups and hardly_split:
            clear(table, size)
            n, n_twins = _merge_twins(positions[:n], k, k_max, n_letters, work)
            merged = n_twins > 0 or earlier_groups > 0
        clear(table, size)
        earlier_groups = n_groups


@inline
def record_pairs(k_max: int, work: Workspace) -> None:
    """Move the pairs that ``count_keys`` has found into the spectra."""
    n_pairs = 0
    for k in range(1, k_max + 1):
        n_pairs += work.pair_changes[index(k)]
        work.pair_changes[index(k)] = 0
        if n_pairs:
            work.small[index(k), 2] += n_pairs
            work.small_top[index(k)] = max(work.small_top[index(k)], 2)


@inline
def _tally(keys: NDArray, table: NDArray, later: NDArray, count_bits: int) -> int:
    """Count the keys, and return how many need another look: with wide counts, all.

    With narrow ones, only each key's later uses, which are listed. The spare bits take the sum of the indices
    of all uses, so the first can be found from the others.
    """
    if count_bits == WIDE:
        for i in range(keys.size):
            table[keys[i]] += 1
        return keys.size
    n = 0
    for i in range(keys.size):
        key = keys[i]
        cell = table[key]
        table[key], later[index(n)] = cell + (i << NARROW) + 1, i
        n += cell != 0
    return n


@inline
def _drop_singles(positions: NDArray, keys: NDArray, table: NDArray, top: int) -> int:
    """Keep the positions whose key repeats. Keys below ``top`` are words that a break cuts short."""
    kept = 0
    for i in range(positions.size):
        key = keys[i]
        positions[index(kept)], keys[index(kept)] = positions[i], key
        kept += (table[key] > 1) & (key >= top)
    return kept


@inline
def _take_pairs(
    positions: NDArray, n: int, table: NDArray, top: int, k: int, k_max: int, n_letters: int, work: Workspace
) -> int:
    """Settle the pairs among the listed later uses, and keep those of larger groups."""
    keys, pairs, tallied = work.keys, work.pairs, work.tallied
    for i in range(signed(pairs[index(n - 1)]) + 1 if n else 0):
        tallied[i] = positions[i]
    n_pairs = kept = 0
    for j in range(n):
        i = pairs[j]
        key = keys[i]
        cell = table[key]
        count = cell & 0xFFFF if key >= top else 0
        pairs[index(n_pairs)] = cell & ~0xFFFF | i
        positions[index(kept)], keys[index(kept)] = i, key
        n_pairs += count == 2
        kept += count > 2
    work.pair_changes[k] += n_pairs
    for j in range(n_pairs):
        second = pairs[j] & 0xFFFF
        first = (pairs[j] >> NARROW) - second
        length = _shared_letters(work.text, tallied[index(first)], tallied[index(second)], k, k_max, n_letters)
        work.pair_changes[index(length + 1)] -= 1
    return kept


@inline
def _shared_letters(text: NDArray, first: int, second: int, known: int, k_max: int, n_letters: int) -> int:
    """The longest k, from ``known`` to ``k_max``, for which two positions have the same clean k-mer."""
    break_to_top_bit, top_bits = np.uint64(0x0101010101010101 * (128 - n_letters)), np.uint64(0x8080808080808080)
    while True:
        letters = _eight_letters(text, first - known)
        stops = (letters ^ _eight_letters(text, second - known)) | ((letters + break_to_top_bit) & top_bits)
        known += signed(leading_zeros(stops)) >> 3  # type: ignore[call-arg]
        if stops or known >= k_max:
            return min(known, k_max)


@inline
def _eight_letters(text: NDArray, last: int) -> np.uint64:
    letters = np.uint64(0)
    for i in range(8):  # this compiles to one load
        letters |= np.uint64(text[index(last - 7 + i)]) << np.uint64(8 * i)
    return letters


@inline
def _split_groups(
    positions: NDArray, n: int, table: NDArray, k: int, count_bits: int, n_letters: int, work: Workspace
) -> tuple[int, int]:
    """Move each group's cell to ``work.groups``, leave ``~group`` in its place, and give the keys for k + 1.

    With narrow counts, ``positions`` comes in as indices of later uses. Returns the numbers of positions and groups.
    """
    text, keys, groups, narrow = work.text, work.keys, work.groups, count_bits == NARROW
    kept = n_groups = 0
    for j in range(n):
        use, key = positions[j], keys[j]
        cell = groups[index(n_groups)] = table[key]
        new = cell >> count_bits - 1 & 1 == 0  # no count reaches its top bit, and every ~group does
        group = n_groups if new else ~cell
        table[key], n_groups = ~group, n_groups + new
        if narrow:
            groups[index(group)] -= use << NARROW
        position = work.tallied[use] if narrow else use
        letter = text[index(position - k)]
        positions[index(kept)], keys[index(kept)] = position, group * n_letters + letter
        kept += letter < n_letters
    for group in range(n_groups if narrow else 0):
        position = work.tallied[index(groups[group] >> NARROW)]
        letter = text[index(position - k)]
        positions[index(kept)], keys[index(kept)] = position, group * n_letters + letter
        kept += letter < n_letters
    return kept, n_groups


@helper
def _merge_twins(positions: NDArray, k: int, k_max: int, n_letters: int, work: Workspace) -> tuple[int, int]:
    """Positions that share all ``k_max`` letters never part. Keep two of each set, and a count of the rest.

    Returns the number of positions and of sets that are left. This is what keeps tandem repeats fast.
    """
    text, keys, latest_set, twins = work.text, work.keys, work.table, work.twins
    kept = n_sets = matched = matched_with = 0
    for i in range(positions.size):
        position, key = signed(positions[i]), keys[i]
        at = latest_set[key] - 1
        shared = 0
        if at >= 0:
            other = signed(twins[index(at), 0])
            shared = k_max if position == matched + 1 and other == matched_with + 1 else k
            while shared < k_max and text[index(position - shared)] == text[index(other - shared)] < n_letters:
                shared += 1
        if shared == k_max:
            matched, matched_with = position, other
        else:
            at, n_sets = n_sets, n_sets + 1
            latest_set[key], twins[at, 1], twins[at, 2] = n_sets, key, 0
        twins[index(at), 0] = position
        twins[index(at), 2] += 1
        positions[index(kept)], keys[index(kept)] = position, key
        kept += twins[index(at), 2] <= 2
    n_twins = 0
    for at in range(n_sets):
        if twins[at, 2] > 2:
            twins[n_twins, 0], twins[n_twins, 1], twins[n_twins, 2] = twins[at, 0], twins[at, 1], twins[at, 2] - 2
            n_twins += 1
    return kept, n_twins
