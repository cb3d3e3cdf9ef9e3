"""Inputs and independent oracles that several test modules use."""

import math
import subprocess
import sys
from collections import Counter

import numpy as np

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
COMMAND = [sys.executable, "-m", "sklearn_entropy"]
COMPLEMENT = str.maketrans("ACGTRYSWKMBDHVN", "TGCAYRSWMKVHDBN")


def random_text(length, letters="ACGT", seed=0, p=None):
    return "".join(np.random.default_rng(seed).choice(list(letters), length, p=p))


def reverse_complement(sequence):
    return sequence.translate(COMPLEMENT)[::-1]


def kmer_counts(sequence, k, letters="ACGT", canonical=False):
    words = Counter(sequence[i : i + k] for i in range(len(sequence) - k + 1))
    counts = Counter()
    for word, count in words.items():
        if not word.strip(letters):
            counts[min(word, reverse_complement(word)) if canonical else word] += count
    return counts


def entropy(counts, kind="shannon", q=1):
    p = np.array(list(counts), dtype=float)
    if not p.size:
        return 0.0
    p /= p.sum()
    if q == 1:
        return float(-(p * np.log(p)).sum() / (1 if kind == "tsallis" else math.log(2)))
    if q == np.inf:
        return -math.log2(p.max())
    return (1 - (p**q).sum()) / (q - 1) if kind == "tsallis" else math.log2((p**q).sum()) / (1 - q)


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options)


def write_fasta(path, sequences):
    path.write_text("".join(f">s{i}\n{sequence}\n" for i, sequence in enumerate(sequences)))
    return path
