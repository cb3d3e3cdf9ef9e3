"""Direct tables for all words up to some depth, in one array.

Words are numbered in bijective base ``n_letters``, so each length has its own range and 0 is no word.
"""

import numpy as np
from numpy.typing import NDArray

from ..._jit import helper, index, inline
from ..letters import is_clean
from .workspace import MAX_CELLS, Workspace, clear, record_cells


@inline
def start_pyramid(most_cells: int, most_depth: int, n_letters: int, pyramid: NDArray) -> tuple[int, int, int]:
    """Clear the deepest pyramid that fits. Return its depth, and where its top level starts and ends."""
    depth, top, cells = 1, 1, n_letters
    while depth < most_depth and cells * n_letters <= min(most_cells, MAX_CELLS):
        depth, top, cells = depth + 1, top + cells, cells * n_letters
    clear(pyramid, top + cells)
    return depth, top, top + cells


@helper
def locate(text: NDArray, start: int, end: int, n_letters: int, depth: int, keys: NDArray) -> None:
    """Give each position the cell of the longest clean word, up to ``depth``, that ends there."""
    n = end - start
    clear(keys, n)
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


@helper
def locate_scattered(text: NDArray, positions: NDArray, shared: int, n_letters: int, depth: int, keys: NDArray) -> None:
    """The same for any positions, and for the letters before the ``shared`` ones that they all end in."""
    clear(keys, positions.size)
    for start in range(0, positions.size, 256):  # a short loop for each letter overlaps the cache misses
        for back in range(shared + depth - 1, shared - 1, -1):
            for i in range(start, min(start + 256, positions.size)):
                letter = text[index(positions[index(i)] - back)]
                keys[index(i)] = (keys[index(i)] * n_letters + letter + 1) * (letter < n_letters)


@inline
def fold(pyramid: NDArray, shared: int, depth: int, top: int, count_bits: int, n_letters: int, work: Workspace) -> None:
    """Sum the pyramid down and record each level below its top. Its words extend ``shared`` letters."""
    cells = pyramid.size - top
    for k in range(shared + depth - 1, shared, -1):
        cells //= n_letters
        level = pyramid[top - cells : top]
        for letter in range(0, n_letters - 3, 4):
            at = top + letter * cells
            a, b, c, d = pyramid[at:], pyramid[at + cells :], pyramid[at + 2 * cells :], pyramid[at + 3 * cells :]
            for i in range(cells):
                level[i] += a[i] + b[i] + c[i] + d[i]
        for letter in range(n_letters & ~3, n_letters):
            longer = pyramid[top + letter * cells :]
            for i in range(cells):
                level[i] += longer[i]
        record_cells(k, level, count_bits, work)
        top -= cells
