"""Mutual information between letters a fixed distance apart."""

import math

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel

TABULATED = 4096


@inline
def _term(count: int, terms: NDArray) -> float:
    return terms[index(count)] if count < terms.size else count * math.log2(count)


@inline
def _expected_term(first: int, second: int, total: int, terms: NDArray) -> float:
    """The mean of ``c log2 c`` for a hypergeometric count, summed outwards from its mode."""
    mode, neither = (first + 1) * (second + 1) // (total + 2), float(total - first - second)
    mass, weighted = 1.0, _term(mode, terms)
    count, weight = mode, 1.0
    while weight > 1e-12 and count < min(first, second):
        weight *= float(first - count) * (second - count) / ((count + 1) * (neither + count + 1))
        count += 1
        mass, weighted = mass + weight, weighted + weight * _term(count, terms)
    count, weight = mode, 1.0
    while weight > 1e-12 and count > max(0, -neither):
        weight *= count * (neither + count) / (float(first - count + 1) * (second - count + 1))
        count -= 1
        mass, weighted = mass + weight, weighted + weight * _term(count, terms)
    return weighted / mass


@inline
def _remembered_term(first: int, second: int, total: int, terms: NDArray, tags: NDArray, known: NDArray) -> float:
    """Short sequences ask for the same few margins again and again."""
    if total >= TABULATED:
        return _expected_term(first, second, total, terms)
    tag = (total * TABULATED + first) * TABULATED + second
    slot = index((total * 1021 + first * 31 + second) & (tags.size - 1))
    if tags[slot] != tag:
        tags[slot], known[slot] = tag, _expected_term(first, second, total, terms)
    return known[slot]


@kernel
def mutual_information(codes: NDArray, offsets: NDArray, lags: NDArray, n_letters: int, corrected: bool) -> NDArray:
    """Bits for each row and lag, or 0 where there is no clean pair.

    The correction subtracts the exact mean over all pairings of the same first and second letters.
    """
    out, side = np.zeros((offsets.size - 1, lags.size)), n_letters + 1
    pairs, firsts, seconds = np.zeros(side * side, np.int64), np.zeros(side, np.int64), np.zeros(side, np.int64)
    terms = np.zeros(min(codes.size + 1, TABULATED))
    for count in range(1, terms.size):
        terms[count] = count * math.log2(count)
    slots = 1 << 17 if offsets.size > 100 else 1 << 10
    tags, known = np.zeros(slots, np.int64), np.empty(slots)
    clipped = np.minimum(codes, np.uint8(n_letters))
    for row in range(offsets.size - 1):
        for column in range(lags.size):
            lag = lags[column]
            for i in range(offsets[row], offsets[row + 1] - lag):
                pairs[index(clipped[index(i)] * side + clipped[index(i + lag)])] += 1
            total, bits = 0, 0.0
            for a in range(n_letters):
                for b in range(n_letters):
                    count = pairs[index(a * side + b)]
                    firsts[a], seconds[b], total = firsts[a] + count, seconds[b] + count, total + count
                    bits += _term(count, terms)
            for a in range(n_letters):
                if not corrected:
                    bits -= _term(firsts[a], terms) + _term(seconds[a], terms)
                elif firsts[a]:
                    for b in range(n_letters):
                        if firsts[a] > 1 and seconds[b] > 1:  # else the count is 0 or 1, whose term is 0
                            bits -= _remembered_term(firsts[a], seconds[b], total, terms, tags, known)
            if total:
                out[row, column] = (bits if corrected else max(bits + _term(total, terms), 0.0)) / total
            pairs[:], firsts[:], seconds[:] = 0, 0, 0
    return out
