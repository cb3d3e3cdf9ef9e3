"""The k-mer spectrum of a sequence (how many k-mers occur once, twice...) for every k at once.

A k-mer is named by the position where it ends, and grows to the left. Short k-mers are counted in a
pyramid of direct tables. From there on, only positions whose k-mer still repeats are split further, one
letter at a time, so a random sequence costs little more than one pass whatever ``k_max`` is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._jit import helper, index, inline, signed
from .letters import is_clean

MAX_K = 64
PAD = MAX_K  # breaks before the text, so that looking k letters back needs no bounds check
SMALL = 64  # counts below this are tallied, larger ones listed
CELLS_PER_POSITION = 4
MAX_CELLS = 1 << 20  # the widest direct table
LONG = 1 << 19  # longer texts are first partitioned, so that the rest of the work stays in cache
BUCKET = 1 << 11  # the least average size of a partition
CHUNK = 1 << 12
ZERO = signed(0)  # numba compiles a function once more for each literal argument


class Workspace(NamedTuple):
    """Scratch memory for one thread. Pages that a sequence does not need are never touched."""

    text: NDArray[np.uint8]
    positions: NDArray[np.uint32]
    keys: NDArray[np.uint32]
    repeated: NDArray[np.uint32]
    twins: NDArray[np.uint32]  # rows of (position, key, how many)
    pyramid: NDArray[np.int32]
    buckets: NDArray[np.int32]
    table: NDArray[np.int32]
    totals: NDArray[np.int64]  # [k]: the number of k-mers
    small: NDArray[np.int64]  # [k, count]: the number of k-mers with that count, from 2 up
    small_top: NDArray[np.int64]
    large: NDArray[np.int32]  # [k, :n_large[k]]: one count for each frequent k-mer
    n_large: NDArray[np.int64]
    counts: NDArray[np.int64]  # the output of read_spectrum
    weights: NDArray[np.float64]


def make_workspace(longest: int, n_letters: int, k_max: int, canonical: bool) -> Workspace:
    size = (2 * longest + 1 if canonical else longest) + PAD
    most_large = size // SMALL + 2
    return Workspace(
        text=np.empty(size, np.uint8),
        positions=np.empty(size, np.uint32),
        keys=np.empty(size, np.uint32),
        repeated=np.empty(size // 2 + 1, np.uint32),
        twins=np.empty((size, 3), np.uint32),
        pyramid=np.empty(2 * min(MAX_CELLS, size * CELLS_PER_POSITION), np.int32),
        buckets=np.empty(2 * (size // BUCKET + n_letters), np.int32),
        table=np.empty((size // 2 + 2) * n_letters, np.int32),
        totals=np.zeros(k_max + 2, np.int64),
        small=np.zeros((k_max + 1, SMALL), np.int64),
        small_top=np.zeros(k_max + 1, np.int64),
        large=np.empty((k_max + 1, most_large), np.int32),
        n_large=np.zeros(k_max + 1, np.int64),
        counts=np.empty(SMALL + most_large, np.int64),
        weights=np.empty(SMALL + most_large, np.float64),
    )


@inline
def count_kmers(codes: NDArray, n_letters: int, k_max: int, complement: NDArray, work: Workspace) -> None:
    """Count all k-mers of codes below ``n_letters``. Then call ``read_spectrum`` once for each k.

    With a ``complement`` table, both strands are counted, so each canonical k-mer shows up twice.
    """
    end = _load_text(codes, n_letters, complement, work.text)
    _count_totals(work.text, end, n_letters, k_max, work.totals)
    if end <= LONG:
        _count_short(end, n_letters, k_max, work)
    else:
        _count_long(end, n_letters, k_max, work)
    if complement.size:
        _split_palindromes(PAD + codes.size, n_letters, k_max, complement, work)


@inline
def has_repeats(k: int, work: Workspace) -> bool:
    return work.small_top[index(k)] > 1 or work.n_large[index(k)] > 0


@inline
def read_spectrum(k: int, n_strands: int, work: Workspace) -> int:
    """Move level k into ``work.counts``, and the number of k-mers with each count into ``work.weights``.

    Returns the number of entries. A count may be listed more than once.
    """
    share = 1.0 / n_strands
    n, singles = 0, work.totals[k]
    for count in range(2, work.small_top[k] + 1):
        number = work.small[index(k), index(count)]
        work.small[index(k), index(count)] = 0
        work.counts[index(n)], work.weights[index(n)] = count, number * share
        n += number > 0
        singles -= count * number
    for i in range(work.n_large[k]):
        work.counts[index(n)], work.weights[index(n)] = work.large[k, i], share
        n += 1
        singles -= work.large[k, i]
    work.small_top[k] = work.n_large[k] = 0
    work.counts[index(n)], work.weights[index(n)] = 1, singles * share
    return n + (singles > 0)


@inline
def _clear(array: NDArray, size: int) -> None:
    for i in range(size):
        array[i] = 0


@inline
def _load_text(codes: NDArray, n_letters: int, complement: NDArray, text: NDArray) -> int:
    for i in range(PAD):
        text[i] = n_letters
    for i in range(codes.size):
        text[index(PAD + i)] = codes[i]
    end = PAD + codes.size
    if not complement.size:
        return end
    text[end] = n_letters
    for i in range(codes.size):
        text[index(end + codes.size - i)] = complement[codes[i]]
    return end + codes.size + 1


@inline
def _count_totals(text: NDArray, end: int, n_letters: int, k_max: int, totals: NDArray) -> None:
    _clear(totals, k_max + 1)
    run_start = PAD
    for i in range(end if is_clean(text[PAD:end], n_letters) else PAD, end + 1):
        if i == end or text[index(i)] >= n_letters:
            run = i - run_start
            for k in range(1, min(run, k_max) + 1):
                totals[index(k)] += run - k + 1
            run_start = i + 1


@helper
def _locate(text: NDArray, start: int, end: int, n_letters: int, depth: int, keys: NDArray) -> None:
    """Give each position the pyramid cell of the longest clean word, up to ``depth``, that ends there.

    Words are numbered in bijective base ``n_letters``, so each length has its own range and 0 is no word.
    """
    n = end - start
    _clear(keys, n)
    for oldest in range(depth - 1, -1, -3):  # three letters a pass, with no branch, so that it vectorises
        size = np.uint32(n_letters)
        first, second, third = (
            text[start - oldest :],
            text[start - max(oldest - 1, 0) :],
            text[start - max(oldest - 2, 0) :],
        )
        if oldest >= 2:
            for i in range(n):
                keys[i] = ((keys[i] * size + first[i] + 1) * size + second[i] + 1) * size + third[i] + 1
        elif oldest == 1:
            for i in range(n):
                keys[i] = (keys[i] * size + first[i] + 1) * size + second[i] + 1
        else:
            for i in range(n):
                keys[i] = keys[i] * size + first[i] + 1
    scan_end = start if is_clean(text[start:end], n_letters) else end
    cell, run = 0, depth
    for i in range(start - depth, min(scan_end + depth, end)):  # mend the words that reach over a break
        letter = text[index(i)]
        if letter >= n_letters:
            cell, run = 0, 0
        elif run < depth:
            cell, run = cell * n_letters + letter + 1, run + 1
        else:
            continue
        if i >= start:
            keys[index(i - start)] = cell


@inline
def _record(k: int, count: int, work: Workspace) -> None:
    if count < SMALL:
        work.small[index(k), index(count)] += 1
        work.small_top[index(k)] = max(work.small_top[index(k)], count)
    else:
        work.large[k, work.n_large[k]] = count
        work.n_large[k] += 1


@inline
def _record_counts(k: int, counts: NDArray, work: Workspace) -> None:
    """Add counts to level k. Counts of 0 and 1 land in cells that nothing reads."""
    tally, top = work.small[k], work.small_top[k]
    for i in range(counts.size):
        count = counts[i]
        if count < SMALL:
            tally[index(count)] += 1
            top = max(top, count)
        else:
            _record(k, count, work)
    work.small_top[k] = top


@inline
def _start_pyramid(most_cells: int, most_depth: int, n_letters: int, pyramid: NDArray) -> tuple[int, int, int]:
    """Clear the deepest pyramid that fits. Return its depth, and where its top level starts and ends."""
    depth, top, cells = 1, 1, n_letters
    while depth < most_depth and cells * n_letters <= min(most_cells, MAX_CELLS):
        depth, top, cells = depth + 1, top + cells, cells * n_letters
    _clear(pyramid, top + cells)
    return depth, top, top + cells


@inline
def _fold(pyramid: NDArray, shared: int, depth: int, top: int, n_letters: int, work: Workspace) -> None:
    """Sum the pyramid down and record each level below its top. Its words extend ``shared`` letters."""
    cells = pyramid.size - top
    for k in range(shared + depth - 1, shared, -1):
        cells //= n_letters
        level = pyramid[top - cells : top]
        for letter in range(n_letters):
            longer = pyramid[top + letter * cells :]
            for i in range(cells):
                level[i] += longer[i]
        _record_counts(k, level, work)
        top -= cells


@inline
def _tally(keys: NDArray, n: int, first_key: int, table: NDArray, repeated: NDArray) -> int:
    """Count the keys, and list those from ``first_key`` up that occur at least twice."""
    n_repeated = 0
    for i in range(n):
        key = keys[i]
        seen = table[key]
        table[key] = seen + 1
        repeated[index(n_repeated)] = key
        n_repeated += (seen == 1) & (key >= first_key)
    return n_repeated


@inline
def _refine(
    positions: NDArray, n_groups: int, table: NDArray, k: int, k_max: int, n_letters: int, work: Workspace
) -> None:
    """Record level k, whose keys are tallied in ``table``, then split its groups until none repeats."""
    text, keys, repeated = work.text, work.keys, work.repeated
    n, n_twins, merged, earlier_groups = positions.size, 0, False, 0
    while n_groups:
        counts = repeated[:n_groups].view(np.int32)
        for group in range(n_groups):
            key = repeated[group]
            counts[group] = table[key]
            table[key] = ~(group * n_letters)  # negative marks a key that lives on
        _record_counts(k, counts, work)
        if k == k_max:
            return
        kept = 0
        for i in range(n):
            mark, position = table[keys[i]], positions[i]
            letter = text[index(position - k)]
            positions[index(kept)], keys[index(kept)] = position, letter + ~mark
            kept += (mark < 0) & (letter < n_letters)
        for twin in work.twins[:n_twins]:
            twin[1] = text[index(twin[0] - k)] + ~table[twin[1]]
        n, k, table = kept, k + 1, work.table
        if not merged and n > 8 * n_groups and 2 * n_groups < 3 * earlier_groups:  # large groups that hardly split
            _clear(table, n_groups * n_letters)
            n, n_twins = _merge_twins(positions[:n], k, k_max, n_letters, work)
            merged = True
        _clear(table, n_groups * n_letters)
        earlier_groups, n_groups = n_groups, _tally(keys, n, ZERO, table, repeated)
        for twin in work.twins[:n_twins]:
            table[twin[1]] += twin[2]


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
            twins[n_twins, 0], twins[n_twins, 1], twins[n_twins, 2] = (
                twins[at, 0],
                twins[at, 1],
                twins[at, 2] - 2,
            )
            n_twins += 1
    return kept, n_twins


@inline
def _count_short(end: int, n_letters: int, k_max: int, work: Workspace) -> None:
    positions = work.positions[: end - PAD]
    for i in range(positions.size):
        positions[i] = PAD + i
    depth, top, size = _start_pyramid(CELLS_PER_POSITION * positions.size, k_max, n_letters, work.pyramid)
    _locate(work.text, ZERO + PAD, end, n_letters, depth, work.keys)
    n_groups = _tally(work.keys, positions.size, top, work.pyramid, work.repeated)
    _fold(work.pyramid[:size], ZERO, depth, top, n_letters, work)
    _refine(positions, n_groups, work.pyramid, depth, k_max, n_letters, work)


@helper
def _count_long(end: int, n_letters: int, k_max: int, work: Workspace) -> None:
    """Sort positions into buckets by their last few letters, then count one bucket at a time."""
    buckets, keys, positions = work.buckets, work.keys, work.positions
    depth, top, size = _start_pyramid(end // BUCKET, k_max, n_letters, buckets)
    for start in range(PAD, end, CHUNK):
        stop = min(start + CHUNK, end)
        _locate(work.text, start, stop, n_letters, depth, keys)
        for i in range(stop - start):
            buckets[keys[i]] += 1
    _fold(buckets[:size], ZERO, depth, top, n_letters, work)
    _record_counts(depth, buckets[top:size], work)
    if depth == k_max:
        return
    placed = 0
    for cell in range(top, size):
        placed, buckets[cell] = placed + buckets[cell], placed
    for start in range(PAD, end, CHUNK):
        stop = min(start + CHUNK, end)
        _locate(work.text, start, stop, n_letters, depth, keys)
        for i in range(stop - start):
            key = keys[i]
            if key >= top:
                positions[index(buckets[key])] = start + i
                buckets[key] += 1
    placed = 0
    for cell in range(top, size):
        _count_bucket(positions[placed : buckets[cell]], depth, n_letters, k_max, work)
        placed = buckets[cell]


@inline
def _count_bucket(positions: NDArray, shared: int, n_letters: int, k_max: int, work: Workspace) -> None:
    text, keys = work.text, work.keys
    depth, top, size = _start_pyramid(CELLS_PER_POSITION * positions.size, k_max - shared, n_letters, work.pyramid)
    _clear(keys, positions.size)
    for start in range(0, positions.size, 256):  # a short loop for each letter overlaps the cache misses
        for back in range(shared + depth - 1, shared - 1, -1):
            for i in range(start, min(start + 256, positions.size)):
                letter = text[index(positions[index(i)] - back)]
                keys[index(i)] = (keys[index(i)] * n_letters + letter + 1) * (letter < n_letters)
    n_groups = _tally(keys, positions.size, top, work.pyramid, work.repeated)
    _fold(work.pyramid[:size], shared, depth, top, n_letters, work)
    _refine(positions, n_groups, work.pyramid, shared + depth, k_max, n_letters, work)


@helper
def _split_palindromes(end: int, n_letters: int, k_max: int, complement: NDArray, work: Workspace) -> None:
    """A k-mer that is its own reverse complement was counted as one of 2c. Make it two of c, like the rest."""
    text, positions, keys, table = work.text, work.positions, work.keys, work.table
    for shortest in range(1, 3):
        n, n_groups = end - PAD, 1
        for k in range(shortest, k_max + 1, 2):
            kept = 0
            for i in range(n):
                position = PAD + i if k == shortest else positions[i] + 1
                group = 0 if k == shortest else table[keys[i]]
                letter = text[index(position)]
                positions[index(kept)], keys[index(kept)] = position, group * n_letters + letter
                mirrored = text[index(position - k + 1)] == complement[index(min(letter, n_letters - 1))]
                kept += mirrored & (letter < n_letters)
            n, n_keys, n_groups = kept, n_groups * n_letters, 0
            _clear(table, n_keys)
            for i in range(n):
                table[keys[i]] += 1
            for key in range(n_keys):
                if table[key]:
                    _halve(k, signed(table[key]), work)
                    table[key] = n_groups
                    n_groups += 1


@helper
def _halve(k: int, count: int, work: Workspace) -> None:
    if 2 * count < SMALL:
        work.small[k, 2 * count] -= 1
    else:
        work.n_large[k] -= 1
        i = work.n_large[k]
        while work.large[k, i] != 2 * count:
            i -= 1
        work.large[k, i] = work.large[k, work.n_large[k]]
    _record(k, count, work)
    _record(k, count, work)
