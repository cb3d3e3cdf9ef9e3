"""Other ways to get Tsallis k-mer entropies for k = 1..24, for sequences with no ambiguity code."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from pydivsufsort import divsufsort, kasai

K_MAX = 24
TWO_BITS = bytes.maketrans(b"ACGT", bytes(range(4)))


def tsallis(counts: NDArray, q: float) -> float:
    return (1 - np.sum((counts / counts.sum()) ** q)) / (q - 1)


def counter_loop(sequences: list[str], q: float) -> NDArray:
    out = np.zeros((len(sequences), K_MAX))
    for row, sequence in enumerate(sequences):
        for k in range(1, min(K_MAX, len(sequence)) + 1):
            total = len(sequence) - k + 1
            counts = Counter(sequence[i : i + k] for i in range(total))
            out[row, k - 1] = (1 - sum((count / total) ** q for count in counts.values())) / (q - 1)
    return out


def suffix_array(sequences: list[str], q: float) -> NDArray:
    """One suffix array and LCP array for each sequence. A k-mer that repeats is a run of LCP >= k."""
    out = np.zeros((len(sequences), K_MAX))
    for row, sequence in enumerate(sequences):
        text = sequence.encode()
        lcp = np.concatenate(([0], np.minimum(kasai(text, divsufsort(text)), K_MAX))).astype(np.int8)
        longest_repeat = lcp.max()
        for k in range(1, min(K_MAX, len(text)) + 1):
            total = len(text) - k + 1
            power_sum = total
            if k <= longest_repeat:
                shared = lcp >= k
                edges = np.flatnonzero(shared[1:] != shared[:-1])
                counts = edges[1::2] - edges[::2] + 1
                power_sum = total - counts.sum() + (counts**q).sum()
            out[row, k - 1] = (1 - power_sum / total**q) / (q - 1)
    return out


def rolling_unique(sequences: list[str], q: float) -> NDArray:
    """Rolling 2-bit codes, and numpy.unique for each sequence and k."""
    out = np.zeros((len(sequences), K_MAX))
    for row, sequence in enumerate(sequences):
        letters = np.frombuffer(sequence.encode().translate(TWO_BITS), np.uint8).astype(np.int64)
        codes = letters
        for k in range(1, min(K_MAX, len(letters)) + 1):
            out[row, k - 1] = tsallis(np.unique(codes, return_counts=True)[1], q)
            codes = codes[:-1] << 2 | letters[k:]
    return out


def batch_sort(sequences: list[str], q: float) -> NDArray:
    """One sort of the whole batch (up to 2,000 rows at a time), on keys of row number and 24-mer."""
    if len(sequences) > 2000:
        return np.vstack([batch_sort(sequences[i : i + 2000], q) for i in range(0, len(sequences), 2000)])
    lengths = np.array([len(sequence) for sequence in sequences])
    letters = np.frombuffer("".join(sequences).encode().translate(TWO_BITS) + bytes(K_MAX), np.uint8)
    rows = np.repeat(np.arange(len(sequences)), lengths)
    keys = rows.astype(np.uint64)
    for i in range(K_MAX):
        keys <<= 2
        keys |= letters[i : i + rows.size]
    keys <<= 5  # the low bits say how many of the letters lie inside the sequence
    keys |= np.minimum(np.cumsum(lengths)[rows] - np.arange(rows.size), K_MAX).astype(np.uint8)
    keys.sort()
    room = (keys & 31).astype(np.int8)
    out = np.zeros((len(sequences), K_MAX))
    for k in range(1, K_MAX + 1):
        words = keys[room >= k]
        words >>= 2 * (K_MAX - k) + 5
        shared = np.concatenate(([False], words[1:] == words[:-1], [False]))
        edges = np.flatnonzero(shared[1:] != shared[:-1])
        counts = edges[1::2] - edges[::2] + 1
        owners = (words[edges[::2]] >> 2 * k).astype(np.intp)
        total = np.maximum(lengths - k + 1, 1)
        out[:, k - 1] = (1 - (total + np.bincount(owners, counts**q - counts, len(sequences))) / total**q) / (q - 1)
    return out
