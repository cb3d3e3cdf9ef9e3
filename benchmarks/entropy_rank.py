"""Speed of the entropy-rank ratio, and `scan` beside DUST, as ratios measured in one run."""

import math
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import COMMAND, best_time, measure_process, random_sequences, reference_genome, report, run_parts
from numpy.typing import NDArray

from sklearn_entropy import EntropyRankTransformer, entropy_distribution, entropy_profile
from sklearn_entropy.ranks.uniform import uniform_table

CODES = bytes.maketrans(b"ACGT", bytes(range(4)))


def python_levels(m: int, n_cells: int) -> Counter:
    """The paper's method: every partition, with big integers."""
    factorials = [math.factorial(i) for i in range(max(m, n_cells) + 1)]

    def walk(left: int, cells: int, largest: int, run: int, level: int, divisor: int) -> Iterator[tuple[int, int]]:
        if not left:
            yield level, factorials[m] * factorials[n_cells] // (divisor * factorials[cells])
            return
        for part in range(min(left, largest), -(-left // cells) - 1, -1):
            copies = run + 1 if part == largest else 1
            yield from walk(
                left - part, cells - 1, part, copies, level * part**part, divisor * factorials[part] * copies
            )

    levels: Counter = Counter()
    for level, words in walk(m, n_cells, m + 1, 0, 1, 1):
        levels[level] += words
    return levels


def numpy_log_ratio(sequences: list[str], T: int, n: int) -> NDArray:
    """Reshape, count and search, for the whole batch at once. The sequences must be equally long and clean."""
    G, m, n_cells = entropy_distribution(T, n), T // n, 4**n
    letters = np.frombuffer("".join(sequences).encode().translate(CODES), np.uint8).reshape(len(sequences), -1)
    blocks = letters[:, : letters.shape[1] // T * T].reshape(-1, T)
    tuples = np.arange(len(blocks))[:, None]
    for i in range(n):
        tuples = tuples * 4 + blocks[:, i : m * n : n]
    counts = np.bincount(tuples.ravel(), minlength=len(blocks) * n_cells).reshape(len(sequences), -1)
    shares = np.arange(m + 1) / m
    means = (-shares * np.log2(np.maximum(shares, 1e-300)))[counts].sum(axis=1) / (len(blocks) // len(sequences))
    return np.interp(means, G.levels, G.log10_cdf)


def distributions() -> None:
    assert len(python_levels(49, 16)) == entropy_distribution(98, 2).levels.size
    ours, theirs = best_time(lambda: uniform_table.__wrapped__(49, 16)), best_time(lambda: python_levels(49, 16))
    report(
        "rank_enumeration",
        [{"G for (98, 2), ms": ours * 1e3, "Python, ms": theirs * 1e3, "ratio (goal 50)": theirs / ours}],
        ".1f",
    )
    rows = []
    settings = [(1120, 1), (3000, 1), (10_000, 1), (160, 2), (3000, 2), (304, 4), (400, 4), (10_000, 4)]
    for T, n, alphabet in [(*each, "dna") for each in settings] + [
        (152, 2, "protein"),
        (200, 2, "protein"),
        (10_000, 1, "protein"),
    ]:
        code = f"import sklearn_entropy as s; s.entropy_distribution({T}, {n}, {alphabet!r}).cdf"
        seconds, peak = min(measure_process(sys.executable, "-c", code) for _ in range(2))
        rows.append(
            {
                "T": T,
                "n": n,
                "alphabet": alphabet,
                "s, with start-up (goal 5)": seconds,
                "peak MB (goal 1,000)": round(peak),
            }
        )
    report("rank_distributions", rows, ".1f")


def transform() -> None:
    rows = []
    for name, sequences in {
        "100,000 reads of 150 nt": random_sequences(100_000, 150),
        "5 genomes of 3 Mb": random_sequences(5, 3_000_000),
    }.items():
        for T, n in ((22, 1), (98, 2)):
            transformer = EntropyRankTransformer(T, n).fit(sequences)
            np.testing.assert_allclose(
                transformer.transform(sequences)[:, 0], numpy_log_ratio(sequences, T, n), atol=1e-6
            )
            ours = best_time(partial(transformer.transform, sequences)) / 15e6 * 1e9
            theirs = best_time(partial(numpy_log_ratio, sequences, T, n)) / 15e6 * 1e9
            rows.append(
                {
                    "simulated input": name,
                    "T": T,
                    "n": n,
                    "ours, ns a base": ours,
                    "NumPy": theirs,
                    "ratio (goal 10)": theirs / ours,
                }
            )
    report("rank_transform", rows, ".2f")


def profile() -> None:
    genome, rows = [reference_genome().replace("N", "")], []
    for name, options in {
        "rank, n = 1": {},
        "rank, n = 2": {"n": 2},
        "Shannon, k = 3": {"measure": "shannon", "k": 3},
    }.items():
        narrow, wide = (
            best_time(partial(entropy_profile, genome, window, 1, **options)) / len(genome[0]) * 1e9
            for window in (32, 1024)
        )
        rows.append(
            {
                "step-1 profile": name,
                "window 32, ns a base": narrow,
                "window 1,024": wide,
                "ratio (goal 1.5)": wide / narrow,
            }
        )
    report("rank_profile", rows, ".2f")


def masks(sequence: str) -> dict[str, tuple[NDArray, float]]:
    """Each tool's mask and its wall time. dustmasker comes with NCBI BLAST+."""
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        fasta = Path(folder, "in.fa")
        fasta.write_text(f">x\n{sequence}\n")
        commands = {
            "scan": [*COMMAND, "scan", fasta, "--format", "fasta"],
            "dustmasker": ["dustmasker", "-in", fasta, "-outfmt", "fasta"],
        }
        for name, command in commands.items():
            letters = b"".join(subprocess.check_output(command).splitlines()[1:])
            found[name] = np.frombuffer(letters, np.uint8) >= ord("a"), measure_process(*command)[0]
    return found


def dust() -> None:
    rng, rows = np.random.default_rng(2), []
    for gc in (0.2, 0.33, 0.5, 0.7):
        p = np.array([1 - gc, gc, gc, 1 - gc]) / 2
        letters = rng.choice(list("ACGT"), 1_200_000, p=p)
        repeats = np.arange(1000, letters.size, 2000)[:, None] + np.arange(100)
        for i, places in enumerate(repeats):
            letters[places] = np.resize(rng.choice(list("ACGT"), i % 6 + 1, p=p), 100)
        rows.append({"GC": f"{gc:.0%}"})
        for name, (mask, _) in masks("".join(letters)).items():
            rows[-1][f"{name}: % found"] = 100 * np.mean(mask[repeats].mean(axis=1) >= 0.9)
            rows[-1][f"{name}: % of the rest masked"] = 100 * np.delete(mask, repeats).mean()
    report("scan_planted", rows, ".2f")
    genome = reference_genome()
    once, tenfold = masks(genome), masks(genome * 10)
    both = (once["scan"][0] & once["dustmasker"][0]).sum()
    rows = [
        {
            "tool": name,
            "bases masked": int(mask.sum()),
            "% also masked by the other": 100 * both / mask.sum(),
            "s": seconds,
            "s for ten copies": tenfold[name][1],
        }
        for name, (mask, seconds) in once.items()
    ]
    report("scan_genome", rows, ".2f")


if __name__ == "__main__":
    run_parts(__doc__, distributions, transform, profile, dust)
