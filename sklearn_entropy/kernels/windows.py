"""Entropies of sliding windows. Each window updates the counts of an earlier one."""

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel, signed
from .entropy import STEEP, entropy_of_sum, steep_entropy, term

DIRECT_WORDS = 1 << 20


def word_ids(codes: NDArray, k: int, n_letters: int) -> tuple[NDArray[np.int64], int]:
    """Number the k-mer at each position from 1, or 0 if it is not clean. Also return a bound on the ids."""
    piece = min(k, 13)  # 28 ** 13 fits in 63 bits
    pieces = _roll(codes, piece, n_letters)
    if n_letters**k <= DIRECT_WORDS:
        return pieces, n_letters**k + 1
    ids = pieces = _densely(pieces)
    for shift in [*range(piece, k - piece, piece), k - piece] if k > piece else ():
        later = np.r_[pieces[shift:], np.zeros(min(shift, ids.size), np.int64)]
        ids = _densely((ids * (ids.size + 1) + later) * ((ids > 0) & (later > 0)))
    return ids, ids.size + 1


def _densely(ids: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.unique(np.r_[0, ids], return_inverse=True)[1][1:]


@kernel
def _roll(codes: NDArray, k: int, n_letters: int) -> NDArray:
    ids = np.zeros(codes.size, np.int64)
    oldest_weight = n_letters ** (k - 1)
    word = run = 0
    for i in range(codes.size):
        word, run = (word * n_letters + codes[i], run + 1) if codes[i] < n_letters else (0, 0)
        if run >= k:
            ids[index(i - k + 1)] = word + 1
            word -= codes[index(i - k + 1)] * oldest_weight
    return ids


@kernel
def window_keys(
    ids: NDArray, n_ids: int, starts: NDArray, widths: NDArray, n: int, terms: NDArray
) -> tuple[NDArray, NDArray]:
    """The key and the number of clean non-overlapping tuples of each window, in ascending order.

    Windows whose starts differ by a multiple of n share tuples, so there are n running counts.
    """
    keys, n_tuples = np.empty(starts.size, np.int64), np.empty(starts.size, np.int64)
    counts = np.zeros((n, n_ids), np.uint32)
    running = np.zeros((n, 3), np.int64)  # first position, end, sum of terms
    phase = previous = 0
    for window in range(starts.size):
        start = starts[window]
        phase += start - previous
        phase, previous = (phase if phase < n else 0 if phase == n else phase % n), start
        end = start + widths[window] - n + 1
        first, last, term_sum = running[index(phase), 0], running[index(phase), 1], running[index(phase), 2]
        while first < min(start, last):
            word = index(ids[index(first)])
            count = counts[index(phase), word]
            counts[index(phase), word] = count - 1
            term_sum -= terms[count] - terms[index(count - 1)]
            first += n
        last = max(last, start)
        while last < end:
            word = index(ids[index(last)])
            count = counts[index(phase), word]
            counts[index(phase), word] = count + 1
            term_sum += terms[index(count + 1)] - terms[count]
            last += n
        running[index(phase), 0], running[index(phase), 1], running[index(phase), 2] = start, last, term_sum
        unclean = counts[index(phase), 0]
        n_tuples[window] = np.uint32(last - start) // np.uint32(n) - signed(unclean)
        keys[window] = terms[index(n_tuples[window])] - term_sum + terms[unclean]
    return keys, n_tuples


@inline
def _list_counts(tally: NDArray, top: int, least: float, counts: NDArray, weights: NDArray) -> int:
    n = 0
    for count in range(top, max(int(least), 0), -1):
        counts[n], weights[n] = count, tally[count]
        n += tally[count] > 0
    return n


@kernel
def window_entropies(
    ids: NDArray, n_ids: int, starts: NDArray, widths: NDArray, k: int, q: float, renyi: bool
) -> NDArray:
    """The entropy of the overlapping k-mers of each window, in ascending order. 0 if there are none."""
    out, size = np.empty(starts.size), widths.max() + 2
    counts, tally = np.zeros(n_ids, np.int64), np.zeros(size, np.int64)  # tally[c]: k-mers seen c times
    terms, listed, weights = np.zeros(size), np.empty(size, np.int64), np.empty(size)
    for count in range(size if q <= STEEP else 0):
        terms[count] = term(float(count), q)
    first = last = top = total = 0
    term_sum = churn = 0.0
    for window in range(starts.size):
        start, end = starts[window], starts[window] + widths[window] - k + 1
        for change, low, high in ((-1, first, min(start, last)), (1, max(last, start), end)):
            for position in range(low, high):
                word = index(ids[index(position)])
                if word:
                    count = counts[word]
                    counts[word] = count + change
                    tally[index(count)] -= 1
                    tally[index(count + change)] += 1
                    top = max(top, count + change) - (change < 0 and count == top and tally[index(top)] == 0)
                    total += change
                    term_sum += terms[index(count + change)] - terms[index(count)]
                    churn += abs(term_sum)
        first, last = start, max(start, end)
        if total == top:  # one k-mer, or none
            out[window] = 0.0
        elif q > STEEP:
            n = _list_counts(tally, top, top * np.exp(-50 / q) - 1, listed, weights)
            out[window] = steep_entropy(listed, weights, n, float(total), q, renyi)
        else:
            if churn > 1e5 * term_sum:  # rounding errors grow with every sum that has passed through
                term_sum = churn = 0.0
                for count in range(1, top + 1):
                    term_sum += tally[count] * terms[count]
            out[window] = entropy_of_sum(term_sum, float(total), terms[index(total)], q, renyi)
    return out


@kernel
def repeated_span(codes: NDArray, length: int, reach: int, n_letters: int) -> tuple[int, int]:
    """From the first to the last clean word of this length that recurs within ``reach``. All, if none does."""
    n_words = codes.size - length + 1
    first = last = -1
    for direction in (1, -1):
        for i in range(n_words):
            at, found = i if direction > 0 else n_words - 1 - i, False
            for distance in range(1, min(reach, n_words - 1 - i) + 1):
                shared = 0
                while shared < length and codes[at + shared] == codes[at + direction * distance + shared] < n_letters:
                    shared += 1
                found |= shared == length
            if found:
                first, last = (at, last) if direction > 0 else (first, at)
                break
    return (0, codes.size) if first < 0 else (first, last + length)
