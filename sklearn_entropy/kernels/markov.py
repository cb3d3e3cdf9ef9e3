"""Counting and scoring under interpolated Markov models, one for each class.

Words are numbered in bijective base ``size``, newest letter first, so all orders share one table.
A *slot* gives a model its own counts for each position, or for each place in a codon.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel

ANYWHERE, FROM_START, FROM_END, PERIODIC = range(4)


class Shape(NamedTuple):
    size: int  # letters, after grouping
    order: int  # the highest
    stride: int  # the distance between the letters of a word
    anchor: int
    n_slots: int


def _dimensions(shape: Shape, n_classes: int) -> tuple[int, int, int, int]:
    return shape.n_slots, sum(shape.size**order for order in range(shape.order + 1)), shape.size + 1, n_classes


def count_cells(shape: Shape, n_classes: int) -> int:
    return math.prod(_dimensions(shape, n_classes))


def make_counts(shape: Shape, n_classes: int) -> NDArray[np.uint32]:
    """Indexed by slot, context, letter and class. The place after the last letter holds their total."""
    return np.zeros(_dimensions(shape, n_classes), np.uint32)


@inline
def _span(length: int, shape: Shape) -> tuple[int, int]:
    if shape.anchor == FROM_START:
        return 0, min(length, shape.n_slots)
    return (max(length - shape.n_slots, 0) if shape.anchor == FROM_END else 0), length


@inline
def _slot(position: int, length: int, shape: Shape) -> int:
    if shape.anchor == FROM_END:
        return length - 1 - position
    return 0 if shape.anchor == ANYWHERE else position % shape.n_slots


@inline
def _longer_context(letters: NDArray, at: int, context: int, groups: NDArray, size: int) -> int:
    """The context with the letter at this place added, or -1 if there is no clean one."""
    letter = groups[letters[index(at)]] if at >= 0 else size
    return context * size + letter + 1 if letter < size else -1


@kernel
def add_counts(
    codes: NDArray,
    offsets: NDArray,
    rows: NDArray,
    classes: NDArray,
    groups: NDArray,
    shape: Shape,
    change: int,
    counts: NDArray,
) -> None:
    """Add ``change`` for every word of these rows. ``groups`` maps each code to a letter, or to ``size``."""
    for row in rows:
        letters, label = codes[offsets[row] : offsets[row + 1]], index(classes[row])
        first, last = _span(letters.size, shape)
        for position in range(first, last):
            letter, slot = groups[letters[index(position)]], index(_slot(position, letters.size, shape))
            context = 0 if letter < shape.size else -1
            for order in range(shape.order + 1):
                if context < 0:
                    break
                counts[slot, index(context), letter, label] += change
                counts[slot, index(context), index(shape.size), label] += change
                context = _longer_context(letters, position - (order + 1) * shape.stride, context, groups, shape.size)


@kernel
def bits_per_letter(
    codes: NDArray, offsets: NDArray, rows: NDArray, groups: NDArray, shape: Shape, counts: NDArray, strength: float
) -> NDArray:
    """The cost of these rows, by order and class. NaN if the model covers none of a row's letters.

    Each order is smoothed towards the one below, as if by ``strength`` observations, and order 0 towards
    the pooled composition. Where the context is cut short, the longest clean one stands in.
    """
    n_classes, total = counts.shape[3], index(shape.size)
    pooled = np.ones(shape.size + 1)
    pooled[total] = shape.size
    for slot in range(shape.n_slots):
        for letter in range(shape.size + 1):
            for label in range(n_classes):
                pooled[letter] += counts[slot, 0, letter, label]
    out = np.zeros((rows.size, shape.order + 1, n_classes))
    products, chances = np.ones((shape.order + 1, n_classes)), np.empty(n_classes)
    for i in range(rows.size):
        letters, n_scored = codes[offsets[rows[i]] : offsets[rows[i] + 1]], 0
        first, last = _span(letters.size, shape)
        for position in range(first, last):
            letter, slot = groups[letters[index(position)]], index(_slot(position, letters.size, shape))
            if letter >= shape.size:
                continue
            n_scored, context = n_scored + 1, 0
            for label in range(n_classes):
                chances[label] = pooled[letter] / pooled[total]
            for order in range(shape.order + 1):
                for label in range(n_classes):
                    if context >= 0:
                        seen, of = (
                            counts[slot, index(context), letter, label],
                            counts[slot, index(context), total, label],
                        )
                        chances[label] = (seen + strength * chances[label]) / (of + strength)
                    product = products[order, label] * chances[label]
                    if product < 1e-150:  # one logarithm for hundreds of letters
                        out[i, order, label], product = out[i, order, label] - math.log2(product), 1.0
                    products[order, label] = product
                if context >= 0:
                    context = _longer_context(
                        letters, position - (order + 1) * shape.stride, context, groups, shape.size
                    )
        for order in range(shape.order + 1):
            for label in range(n_classes):
                bits = out[i, order, label] - math.log2(products[order, label])
                out[i, order, label], products[order, label] = bits / n_scored if n_scored else np.nan, 1.0
    return out
