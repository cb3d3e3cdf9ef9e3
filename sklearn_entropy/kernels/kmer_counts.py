"""Relative k-mer frequencies as sparse rows.

A k-mer's code is its letters read as a number in base ``n_letters``, so codes sort alphabetically.
"""

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel, signed
from .bits import count_ones
from .letters import is_clean


@inline
def _list_codes(letters: NDArray, k: int, n_letters: int, canonical: bool, out: NDArray) -> int:
    """Write the code of each clean k-mer, and return how many there are."""
    n = word = reverse = run = 0
    if k <= 8 and n_letters == 4 and not canonical and is_clean(letters, 4):
        n = max(letters.size - k + 1, 0)
        out[:n] = 0
        for place in range(k):  # a pass for each letter vectorises, where a rolling code cannot
            for i in range(n):
                out[i] = out[i] << 2 | letters[index(i + place)]
        return n
    oldest_weight = n_letters ** (k - 1)
    for i in range(letters.size):
        letter = signed(letters[i])
        if letter >= n_letters:
            word = run = 0
            continue
        word, run = word * n_letters + letter, run + 1
        reverse = reverse >> 2 | (3 - letter & 3) << 2 * k - 2
        if run >= k:
            out[index(n)] = min(word, reverse) if canonical else word
            n += 1
            word -= letters[index(i - k + 1)] * oldest_weight
    return n


@kernel
def batch_codes(codes: NDArray, offsets: NDArray, k: int, n_letters: int, canonical: bool) -> NDArray:
    """The code of every clean k-mer in a batch."""
    out, n = np.empty(offsets[-1] - offsets[0], np.int64), 0
    for row in range(offsets.size - 1):
        n += _list_codes(codes[offsets[row] : offsets[row + 1]], k, n_letters, canonical, out[n:])
    return out[:n]


def make_directory(vocabulary: NDArray[np.int64], n_possible: int) -> tuple[NDArray[np.int32], int]:
    """Where each run of ``2 ** shift`` codes starts in a sorted vocabulary. It is about as long as that."""
    shift = max(n_possible.bit_length() - vocabulary.size.bit_length() - 1, 0)
    sizes = np.bincount(vocabulary >> shift, minlength=(n_possible >> shift) + 1)
    return np.r_[0, np.cumsum(sizes)].astype(np.int32), shift


@inline
def _lowest_bit(bits: int) -> int:
    return count_ones(~bits & bits - 1)


@kernel
def add_frequencies(
    codes: NDArray,
    offsets: NDArray,
    k: int,
    n_letters: int,
    canonical: bool,
    vocabulary: NDArray,
    directory: NDArray,
    shift: int,
    first_column: int,
    cursors: NDArray,
    columns: NDArray,
    values: NDArray,
) -> None:
    """Append each row's frequencies of one k, in column order, at that row's cursor."""
    size, complete = vocabulary.size, vocabulary.size == n_letters**k
    found = np.empty(np.diff(offsets).max() + 1, np.int64)
    counts = np.zeros(size + 1, np.uint32)  # the last cell takes k-mers that are not in the vocabulary
    # A bit for each column and one for each word of those: they list a row's columns in order, unsorted.
    marks, summary = np.zeros(size // 64 + 1, np.int64), np.zeros(size // 4096 + 1, np.int64)
    for row in range(offsets.size - 1):
        n = _list_codes(codes[offsets[row] : offsets[row + 1]], k, n_letters, canonical, found)
        for i in range(0 if complete else n):
            code = found[i]
            low, high = signed(directory[index(code >> shift)]), signed(directory[index((code >> shift) + 1)])
            while high - low > 1:
                middle = (low + high) >> 1
                low, high = (middle, high) if vocabulary[index(middle)] <= code else (low, middle)
            found[i] = low if low < high and vocabulary[index(low)] == code else size
        for i in range(n):
            counts[index(found[i])] += 1
        if size <= 2 * n:
            for word in range(marks.size):
                bits = 0
                for column in range(64 * word, min(64 * word + 64, size + 1)):
                    bits |= (counts[index(column)] > 0) << (column & 63)
                marks[word] = bits
                summary[word >> 6] |= 1 << (word & 63)
        else:
            for i in range(n):
                marks[index(found[i] >> 6)] |= 1 << (found[i] & 63)
                summary[index(found[i] >> 12)] |= 1 << (found[i] >> 6 & 63)
        cursor = cursors[row]
        for group in range(summary.size):
            words, summary[group] = summary[group], 0
            while words:
                word, words = 64 * group + _lowest_bit(words), words & (words - 1)
                bits, marks[index(word)] = marks[index(word)], 0
                while bits:
                    column, bits = 64 * word + _lowest_bit(bits), bits & (bits - 1)
                    if column < size:
                        columns[index(cursor)], values[index(cursor)] = first_column + column, counts[index(column)] / n
                        cursor += 1
                    counts[index(column)] = 0
        cursors[row] = cursor


@kernel
def close_gaps(starts: NDArray, ends: NDArray, columns: NDArray, values: NDArray) -> NDArray:
    """Move the rows together, and return their offsets."""
    offsets = np.zeros(ends.size + 1, np.int64)
    for row in range(ends.size):
        to, start = offsets[row], starts[row]
        offsets[row + 1] = to + ends[row] - start
        for i in range(ends[row] - start if to < start else 0):
            columns[index(to + i)], values[index(to + i)] = columns[index(start + i)], values[index(start + i)]
    return offsets
