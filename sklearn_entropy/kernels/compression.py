"""Compressed size, the rank paper's stand-in for Kolmogorov complexity."""

import zlib

import numpy as np
from numpy.typing import NDArray


def compression_rates(codes: NDArray, starts: NDArray, ends: NDArray, n_letters: int) -> NDArray[np.float64]:
    """Bytes per letter of each range under zlib level 1, with all ambiguity codes as one value."""
    packed = memoryview(np.minimum(codes, n_letters).tobytes())
    sizes = [
        len(zlib.compress(packed[start:end], 1)) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    return np.array(sizes) / np.maximum(ends - starts, 1)
