"""Random draws that depend on a seed and on the sequence, never on its place in a batch."""

import numpy as np
from numpy.typing import NDArray

from .._jit import inline, kernel, signed

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def mix(state: np.uint64) -> np.uint64:
    """The output function of SplitMix64."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inline
def draw(stream: np.uint64, number: int, bound: int) -> int:
    """The ``number``-th draw of a stream: an integer from 0 to ``bound - 1``, for a bound below 2**32."""
    bits = mix(stream + np.uint64(number + 1) * GOLDEN) >> np.uint64(32)
    return signed(bits * np.uint64(bound) >> np.uint64(32))


@kernel
def row_streams(codes: NDArray, offsets: NDArray, seed: int) -> NDArray:
    """A stream for each row, from a checksum that vectorises. Rows may collide at no cost but correlation."""
    streams = np.empty(offsets.size - 1, np.uint64)
    for row in range(streams.size):
        letters, checksum, weight = codes[offsets[row] : offsets[row + 1]], np.uint32(0), np.uint32(0)
        for i in range(letters.size):
            weight = np.uint32(weight + 0x9E3779B9)
            checksum = np.uint32(checksum + letters[i] * (weight ^ (weight >> 15)))
        streams[row] = mix(mix(np.uint64(seed) + GOLDEN) ^ np.uint64(letters.size << 32 | checksum))
    return streams


@kernel
def draw_offsets(streams: NDArray, reaches: NDArray, n_draws: int) -> NDArray:
    """For each row, ``n_draws`` integers from ``-reach`` to ``reach``."""
    offsets = np.empty((streams.size, n_draws), np.int64)
    for row in range(streams.size):
        for number in range(n_draws):
            offsets[row, number] = draw(streams[row], number, 2 * reaches[row] + 1) - reaches[row]
    return offsets
