"""Keys of the blocks of each sequence, and their means."""

import math

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel, lean_kernel, signed
from .entropy import entropy_of_sum, term


@inline
def tuple_code(codes: NDArray, start: int, n: int, n_letters: int) -> int:
    """The number of the tuple that starts here, or -1 if it holds an ambiguity code."""
    code, highest = 0, 0
    for i in range(n):
        letter = signed(codes[index(start + i)])
        code, highest = code * n_letters + letter, max(highest, letter)
    return code if highest < n_letters else -1


@inline
def _key_of_tuples(
    codes: NDArray, start: int, end: int, m: int, n: int, n_letters: int, terms: NDArray, counts: NDArray, seen: NDArray
) -> tuple[int, int]:
    """The key of the first ``m`` clean tuples in this range, and how many there are."""
    found = term_sum = 0
    while start + n <= end and found < m:
        code = tuple_code(codes, start, n, n_letters)
        start += n
        if code >= 0:
            counts[index(code)] += 1
            seen[index(found)] = code
            found += 1
    if counts.size <= 2 * found:
        for code in range(counts.size):
            term_sum += terms[counts[code]]
            counts[code] = 0
    else:
        for i in range(found):
            term_sum += terms[counts[seen[i]]]
            counts[seen[i]] = 0
    return terms[index(found)] - term_sum, found


@inline
def _key_of_bases(codes: NDArray, start: int, m: int, terms: NDArray) -> tuple[int, int]:
    """The same for a whole block of single bases, with four 16-bit counters in one word."""
    packed = flags = 0
    for i in range(m):
        letter = signed(codes[index(start + i)])
        packed += 1 << ((letter & 3) << 4)
        flags |= letter
    term_sum = 0
    for shift in range(0, 64, 16):
        term_sum += terms[index((packed >> shift) & 0xFFFF)]
    return terms[index(m)] - term_sum, m * (flags < 4)


def block_keys(
    codes: NDArray, starts: NDArray, ends: NDArray, T: int, n: int, n_letters: int, terms: NDArray
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Return the keys of all clean blocks, each range's offset among them, and its tuples in a block.

    A range with no clean block gets one key, from the clean tuples that it has.
    """
    keys = np.empty(int((ends - starts).sum()) // T + starts.size + 1, np.int64)
    offsets, n_tuples = np.zeros(starts.size + 1, np.int64), np.empty(starts.size, np.int64)
    counts, seen = np.zeros(n_letters**n, np.uint32), np.empty(T // n, np.uint32)
    _block_keys(codes, starts, ends, T, n, n_letters, terms, counts, seen, keys, offsets, n_tuples)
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
    seen: NDArray,
    keys: NDArray,
    offsets: NDArray,
    n_tuples: NDArray,
) -> None:
    m, written = T // n, 0
    for row in range(starts.size):
        start = starts[row]
        while start + T <= ends[row]:
            if counts.size == 4:
                key, found = _key_of_bases(codes, start, m, terms)
            else:
                key, found = _key_of_tuples(codes, start, start + T, m, n, n_letters, terms, counts, seen)
            keys[index(written)] = key
            written += found == m
            start += T
        n_tuples[row] = m
        if written == offsets[row]:
            keys[written], n_tuples[row] = _key_of_tuples(
                codes, starts[row], ends[row], m, n, n_letters, terms, counts, seen
            )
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
def range_entropies(ids: NDArray, n_ids: int, starts: NDArray, ends: NDArray, n: int) -> NDArray:
    """The entropy in bits of the clean non-overlapping tuples of each range, however long. NaN if none.

    ``ids`` numbers the tuple at each position, with 0 for one that is not clean.
    """
    out, counts = np.empty(starts.size), np.zeros(n_ids, np.int64)
    for row in range(starts.size):
        tuples = ids[starts[row] : max(ends[row] - n + 1, starts[row]) : n]
        for word in tuples:
            counts[word] += 1
        total, counts[0], term_sum = float(tuples.size - counts[0]), 0, 0.0
        for word in tuples:
            term_sum += term(float(counts[word]), 1.0)
            counts[word] = 0
        out[row] = entropy_of_sum(term_sum, total, term(total, 1.0), 1.0, True) if total else np.nan
    return out
