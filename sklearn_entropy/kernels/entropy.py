"""Tsallis and Rényi entropies of a spectrum, accurate at every q.

Each is a function of ``sum(term(count))``. Near q = 1 the term is ``c (c^(q-1) - 1) / (q - 1)``, which
does not cancel and tends to ``c ln c`` (at q = 1 itself, ``c log2 c``).
Elsewhere it is ``c^q``. For steep q, where that would overflow, counts are first divided by the largest.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .._jit import helper, index, inline

NEAR_ONE = 0.125
STEEP = 30.0
BITS_PER_NAT = 1 / math.log(2)


@helper
def term(count: float, q: float) -> float:
    if q == 2:
        return count * count
    if count == 0:
        return 0.0
    if q == 1:
        return count * math.log2(count)
    if abs(q - 1) < NEAR_ONE:  # with math.log, the compiler would take the logarithm ahead of this test
        return count * math.expm1((q - 1) * math.log2(count) / BITS_PER_NAT) / (q - 1)
    return math.pow(count, q)


@inline
def entropy_of_sum(term_sum: float, total: float, total_term: float, q: float, renyi: bool) -> float:
    """The entropy of ``total`` items whose counts' terms add up to ``term_sum``. Not for steep q."""
    if q == 1:
        value = (total_term - term_sum) / total * (1.0 if renyi else math.log(2))
    elif abs(q - 1) < NEAR_ONE:
        value = (total_term - term_sum) / (total + (q - 1) * total_term)
        if renyi:
            value = math.log1p((1 - q) * value) / (1 - q) * BITS_PER_NAT
    elif renyi:
        value = math.log2(term_sum / total_term) / (1 - q)
    else:
        value = (1 - term_sum / total_term) / (q - 1)
    return value if value > 0 else 0.0


@helper
def steep_entropy(counts: NDArray, weights: NDArray, n: int, total: float, q: float, renyi: bool) -> float:
    largest = 1
    for i in range(n):
        largest = max(largest, counts[i])
    nats = math.log(total / largest)
    if q < np.inf:
        relative = 0.0
        for i in range(n):
            relative += weights[i] * math.pow(counts[i] / largest, q)
        nats += (nats - math.log(relative)) / (q - 1)
    return nats * BITS_PER_NAT if renyi else -math.expm1((1 - q) * nats) / (q - 1)


@helper
def fill_terms(qs: NDArray, terms: NDArray) -> None:
    for count in range(terms.shape[0]):
        for j in range(qs.size):
            terms[count, j] = term(float(count), qs[j])


@inline
def spectrum_entropies(
    counts: NDArray,
    weights: NDArray,
    n: int,
    total: int,
    qs: NDArray,
    renyi: bool,
    terms: NDArray,
    out: NDArray,
) -> None:
    """Write one entropy for each q, from ``n`` spectrum entries. ``terms`` comes from ``fill_terms``."""
    tabulated = terms.shape[0]
    for j in range(qs.size):
        q = qs[j]
        if q > STEEP:
            out[j] = steep_entropy(counts, weights, n, float(total), q, renyi)
            continue
        term_sum = 0.0
        for i in range(n):
            count = counts[i]
            term_sum += weights[i] * (terms[index(count), j] if count < tabulated else term(float(count), q))
        total_term = terms[index(total), j] if total < tabulated else term(float(total), q)
        out[j] = entropy_of_sum(term_sum, float(total), total_term, q, renyi)
