"""Signs of reading frames in nucleotides, and of helices and strands in proteins."""

import numpy as np
from numpy.typing import NDArray

from .._jit import index, kernel

A, G, T = 0, 2, 3


@kernel
def longest_open_frames(codes: NDArray, offsets: NDArray) -> NDArray:
    """For each row and frame, the most letters between stop codons or ends. Ambiguous codons do not count."""
    longest, opened = np.zeros((offsets.size - 1, 3), np.int64), np.empty(3, np.int64)
    for row in range(offsets.size - 1):
        bases = codes[offsets[row] : offsets[row + 1]]
        opened[0], opened[1], opened[2] = 0, 1, 2
        for i in range(bases.size - 2):
            second, third = bases[index(i + 1)], bases[index(i + 2)]
            if (bases[i] == T) & (((second == A) & ((third == A) | (third == G))) | ((second == G) & (third == A))):
                longest[row, i % 3], opened[i % 3] = max(longest[row, i % 3], i - opened[i % 3]), i + 3
            elif max(bases[i], second, third) > T:
                opened[i % 3] += 3
        for frame in range(3):
            longest[row, frame] = max(longest[row, frame], bases.size - opened[frame])
    return longest


@kernel
def moments(codes: NDArray, offsets: NDArray, scale: NDArray, turn: complex, window: int) -> NDArray:
    """Eisenberg's moment of a residue scale about the row's mean: of the whole row, and of its highest window.

    ``turn`` is the rotation from one residue to the next. An ambiguous residue counts as the mean.
    """
    out, recent = np.full((offsets.size - 1, 2), np.nan), np.empty(window, np.complex128)
    for row in range(offsets.size - 1):
        residues, total, n_clean = codes[offsets[row] : offsets[row + 1]], 0.0, 0
        for code in residues:
            if code < scale.size:
                total, n_clean = total + scale[code], n_clean + 1
        if not n_clean:
            continue
        width, direction, moment, highest = min(window, residues.size), 1 + 0j, 0j, 0.0
        recent[:] = 0
        for i in range(residues.size):
            if residues[i] < scale.size:
                moment += (scale[residues[i]] - total / n_clean) * direction
            if i >= width - 1:
                part = moment - recent[i % width]
                highest = max(highest, part.real**2 + part.imag**2)
            recent[i % width], direction = moment, direction * turn
        out[row, 0], out[row, 1] = abs(moment) / residues.size, np.sqrt(highest) / width
    return out
