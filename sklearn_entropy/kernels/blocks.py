"""Keys of the blocks of each sequence, and their means."""

import math

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel, lean_kernel, signed
from .bits import count_ones, eight_bytes
from .entropy import entropy_of_sum, term
from .letters import is_clean


@inline
def tuple_code(codes: NDArray, start: int, n: int, n_letters: int) -> int:
    """The number of the tuple that starts here, or -1 if it holds an ambiguity code."""
    code, highest = 0, 0
    for i in range(n):
        letter = signed(codes[index(start + i)])
        code, highest = code * n_letters + letter, max(highest, letter)
    return code if highest < n_letters else -1


@inline
def _count_bits(word: int) -> tuple[int, int, int]:
    """How many of eight bases have the low bit, the high bit, and both."""
    ones = 0x0101010101010101
    return count_ones(word & ones), count_ones(word & ones << 1), count_ones(word & word >> 1 & ones)


@inline
def _count_bases(codes: NDArray, start: int, m: int) -> tuple[int, int, int, int]:
    """The counts of ``m`` clean bases, at least 8. C has the low bit, G the high one, and T both."""
    low, high, both = _count_bits(eight_bytes(codes, start + m - 8) >> 8 * (-m & 7))
    for word in range((m - 1) >> 3):
        more = _count_bits(eight_bytes(codes, start + 8 * word))
        low, high, both = low + more[0], high + more[1], both + more[2]
    return m - low - high + both, low - both, high - both, both


@inline
def _count_tuples(codes: NDArray, start: int, end: int, most: int, n: int, n_letters: int, counts: NDArray) -> int:
    """Add the first ``most`` clean tuples of a range to ``counts``, and return how many there are."""
    found = 0
    while start + n <= end and found < most:
        code = tuple_code(codes, start, n, n_letters)
        start += n
        if code >= 0:
            counts[index(code)] += 1
            found += 1
    return found


@inline
def _count_clean(codes: NDArray, start: int, m: int, n: int, n_letters: int, counts: NDArray) -> None:
    """Fill empty ``counts`` from ``m`` tuples known to be clean, with the usual tuple sizes unrolled."""
    if counts.size == 4 and m >= 8:
        counts[0], counts[1], counts[2], counts[3] = _count_bases(codes, start, m)
    elif n == 2:
        for i in range(m):
            counts[index(codes[index(start + 2 * i)] * n_letters + codes[index(start + 2 * i + 1)])] += 1
    elif n == 3:
        for i in range(m):
            pair = codes[index(start + 3 * i)] * n_letters + codes[index(start + 3 * i + 1)]
            counts[index(pair * n_letters + codes[index(start + 3 * i + 2)])] += 1
    else:
        _count_tuples(codes, start, start + m * n, m, n, n_letters, counts)


@inline
def _take_key(
    codes: NDArray, start: int, end: int, found: int, n: int, n_letters: int, terms: NDArray, counts: NDArray
) -> int:
    """The key of the counted tuples. It leaves the counts at zero."""
    key = terms[index(found)]
    if counts.size <= 4 * found:
        for code in range(counts.size):
            key -= terms[counts[code]]
            counts[code] = 0
    else:
        while start + n <= end:
            code = max(tuple_code(codes, start, n, n_letters), 0)
            key -= terms[counts[index(code)]]
            counts[index(code)], start = 0, start + n
    return key


def block_keys(
    codes: NDArray, starts: NDArray, ends: NDArray, T: int, n: int, n_letters: int, terms: NDArray
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Return the keys of all clean blocks, each range's offset among them, and its tuples in a block.

    A range with no clean block gets one key, from the clean tuples that it has.
    """
    keys = np.empty(int((ends - starts).sum()) // T + starts.size + 1, np.int64)
    offsets, n_tuples = np.zeros(starts.size + 1, np.int64), np.empty(starts.size, np.int64)
    counts = np.zeros(n_letters**n, np.uint32)
    _block_keys(codes, starts, ends, T, n, n_letters, terms, counts, keys, offsets, n_tuples)
    return keys[: offsets[-1]], offsets, n_tuples


@lean_kernel
def _block_keys(
    codes: NDArray,
    starts: NDArray,
    ends: NDArray,
    T: int,
    n: int,
    n_letters: int,
    terms: NDArray,
    counts: NDArray,
    keys: NDArray,
    offsets: NDArray,
    n_tuples: NDArray,
) -> None:
    m, written = T // n, 0
    # One test of all the codes is cheapest, unless the ranges cover few of them.
    whole, batch_clean = terms[m], codes.size <= 16 * T * keys.size and is_clean(codes, n_letters)
    for row in range(starts.size):
        start, end = starts[row], ends[row]
        all_clean = batch_clean or is_clean(codes[start:end], n_letters)
        while start + T <= end:
            if all_clean or is_clean(codes[start : start + m * n], n_letters):
                if counts.size == 4 and m >= 8:
                    a, c, g, t = _count_bases(codes, start, m)
                    keys[index(written)] = whole - terms[index(a)] - terms[index(c)] - terms[index(g)] - terms[index(t)]
                else:
                    _count_clean(codes, start, m, n, n_letters, counts)
                    keys[index(written)] = _take_key(codes, start, start + T, m, n, n_letters, terms, counts)
                written += 1
            start += T
        n_tuples[row] = m
        if written == offsets[row]:
            n_tuples[row] = _count_tuples(codes, starts[row], end, m, n, n_letters, counts)
            keys[written] = _take_key(codes, starts[row], end, n_tuples[row], n, n_letters, terms, counts)
            written += 1
        offsets[row + 1] = written


@kernel
def mean_keys(keys: NDArray, offsets: NDArray) -> NDArray:
    """Each row's mean key, rounded down. The sum is split in two, since it may not fit in 64 bits."""
    means = np.empty(offsets.size - 1, np.int64)
    for row in range(means.size):
        high = low = 0
        for i in range(offsets[row], offsets[row + 1]):
            high += keys[index(i)] >> 31
            low += keys[index(i)] & 0x7FFFFFFF
        n_blocks = offsets[row + 1] - offsets[row]
        means[row] = (high // n_blocks << 31) + ((high % n_blocks << 31) + low) // n_blocks
    return means


@kernel
def log_means(logs: NDArray, offsets: NDArray) -> NDArray:
    """The logarithm of each row's mean, from logarithms."""
    means = np.empty(offsets.size - 1)
    for row in range(means.size):
        values = logs[offsets[row] : offsets[row + 1]]
        largest, total = values.max(), 0.0
        for value in values:
            total += math.exp(value - largest)
        means[row] = largest + math.log(total / values.size)
    return means


@kernel
def range_entropies(codes: NDArray, starts: NDArray, ends: NDArray, n: int, n_letters: int) -> NDArray:
    """The entropy in bits of all clean non-overlapping tuples of each range, however long. NaN if none."""
    out, counts = np.empty(starts.size), np.zeros(n_letters**n, np.uint32)
    for row in range(starts.size):
        start, end = starts[row], ends[row]
        total = (end - start) // n
        if is_clean(codes[start:end], n_letters):
            _count_clean(codes, start, total, n, n_letters, counts)
        else:
            total = _count_tuples(codes, start, end, total, n, n_letters, counts)
        term_sum = 0.0
        for code in range(counts.size):
            if counts[code]:
                term_sum += term(float(counts[code]), 1.0)
                counts[code] = 0
        out[row] = entropy_of_sum(term_sum, float(total), term(float(total), 1.0), 1.0, True) if total else np.nan
    return out
