"""Random draws that depend on a seed and on the sequence, never on its place in a batch."""

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, kernel, signed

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


@kernel
def random_like(
    codes: NDArray, offsets: NDArray, rows: NDArray, compositions: NDArray, seed: int, uniform: bool
) -> tuple[NDArray, NDArray]:
    """A batch of these rows with their standard letters shuffled, or redrawn evenly. Other codes stay put.

    The draws depend only on the seed and the row of ``compositions``, so equal compositions get equal ones.
    """
    n_letters, new_offsets = compositions.shape[1], np.zeros(rows.size + 1, np.int64)
    for i in range(rows.size):
        new_offsets[i + 1] = new_offsets[i] + offsets[rows[i] + 1] - offsets[rows[i]]
    out = np.empty(new_offsets[-1], np.uint8)
    for i in range(rows.size):
        stream, letters, n = mix(np.uint64(seed) + GOLDEN), out[new_offsets[i] : new_offsets[i + 1]], 0
        for count in compositions[rows[i]]:
            stream = mix(stream + np.uint64(count))
        for letter in range(n_letters):
            for _ in range(compositions[rows[i], letter]):
                if uniform:
                    letters[index(n)] = draw(stream, n, n_letters)
                else:
                    other = index(draw(stream, n, n + 1))
                    letters[index(n)] = letters[other]
                    letters[other] = letter
                n += 1
        for position in range(letters.size - 1, -1, -1):
            if n > position:
                break
            code = codes[offsets[rows[i]] + position]
            n -= code < n_letters
            letters[position] = letters[n] if code < n_letters else code
    return out, new_offsets
