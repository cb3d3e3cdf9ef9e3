"""Speed and memory of the k-mer entropies (k = 1..24, one thread), as ratios measured in one run."""

import os
import re
import sys
import tempfile
from functools import partial

import numpy as np
from harness import best_time, measure_process, random_sequences, reference_genome, report, run_parts
from kmer_baselines import batch_sort, counter_loop, rolling_unique, suffix_array

from sklearn_entropy import TsallisKmerFeaturizer
from sklearn_entropy.datasets import fetch_dataset

Q = 2.3


def clean(name: str, letters: str = "ACGT") -> list[str]:
    """The baselines know nothing of ambiguity codes or case, so all methods get plain letters."""
    return [re.sub(f"[^{letters}]", "", sequence.upper()) for sequence in fetch_dataset(name).sequence]


def seconds(sequences: list[str], **parameters: object) -> float:
    featurizer = TsallisKmerFeaturizer(Q).set_params(**parameters).fit(sequences)
    return best_time(lambda: featurizer.transform(sequences))


def baselines() -> None:
    units = ["A", "AC", "CAG", "ACGT", "AATGG", "TTAGGG", *random_sequences(1, 171)]
    inputs = {
        "81 nt promoters": (clean("sigma70"), 15),
        "transcripts": (clean("lncrna"), 20),
        "viral genomes": (clean("viral"), 20),
        "2.8 Mb genome": ([reference_genome().replace("N", "")], 4),
        "30 kb tandem repeats (simulated)": ([(unit * 30_000)[:30_000] for unit in units], 2),
        "proteins": (clean("phage_virion", "ACDEFGHIKLMNPQRSTVWY"), 40),
    }
    rows = []
    for name, (sequences, goal) in inputs.items():
        methods = {
            "suffix array": suffix_array,
            "numpy.unique": rolling_unique,
            "batch sort": batch_sort,
            "Counter": counter_loop,
        }
        times = {}
        for label, method in methods.items():
            if name != "proteins" or method in (suffix_array, counter_loop):
                sample = (
                    [s[:300_000] for s in sequences[: 1 + len(sequences) // 10]]
                    if method is counter_loop
                    else sequences
                )
                np.testing.assert_allclose(
                    method(sample, Q), TsallisKmerFeaturizer(Q).fit_transform(sample), atol=1e-11
                )
                times[label] = best_time(partial(method, sample, Q), 0.5) / sum(map(len, sample)) * 1e9
        ours = seconds(sequences) / sum(map(len, sequences)) * 1e9
        rows.append(
            {
                "input": name,
                "ours, ns a base": ours,
                **times,
                "x fastest": min(times.values()) / ours,
                "goal": goal,
            }
        )
    report("kmer_baselines", rows, ".1f")


def options() -> None:
    viral = clean("viral")
    rng = np.random.default_rng(0)
    scattered = ["".join(np.where(rng.random(len(s)) < 0.01, "N", list(s))) for s in viral]
    plain, large = seconds(viral), viral * 30
    ratios = {
        "1% scattered N (goal 1.5)": seconds(scattered),
        "lower case (goal 1.5)": seconds([sequence.lower() for sequence in viral]),
        "100 values of q (goal 3)": seconds(viral, q=np.arange(1, 101) / 10),
        "canonical": seconds(viral, canonical=True),
        "n_jobs=2 on 30 copies (goal 0.59)": plain * seconds(large, n_jobs=2) / seconds(large),
    }
    report(
        "kmer_options",
        [{"case": case, "time against plain": time / plain} for case, time in ratios.items()],
        ".2f",
    )


def resources() -> None:
    def python(code: str) -> tuple[float, float]:
        return measure_process(sys.executable, "-c", code)

    job = "from sklearn_entropy import TsallisKmerFeaturizer as T; T({}).fit_transform([{}])"
    first, sklearn = job.format("", "'ACGT'"), min(python("import sklearn")[0] for _ in range(3))
    with tempfile.TemporaryDirectory() as cache:
        cold = python(f"import os; os.environ['NUMBA_CACHE_DIR'] = {cache!r}; {first}")[0]
    rows = [
        ("very first transform, s beyond importing scikit-learn (goal 15)", cold - sklearn),
        (
            "first transform from the cache, s beyond it (goal 1)",
            min(python(first)[0] for _ in range(3)) - sklearn,
        ),
    ]
    setup = f"import sys; sys.path.append({os.path.dirname(__file__)!r}); from harness import random_sequences; "
    for label, parameters, sequence in [
        ("random", "", "random_sequences(1, 10**8)[0]"),
        ("random, canonical", "canonical=True", "random_sequences(1, 10**8)[0]"),
        ("poly-A", "", "'A' * 10**8"),
    ]:
        rows.append((f"peak MB for 100 Mb, {label} (goal 2,000)", python(setup + job.format(parameters, sequence))[1]))
    report("kmer_resources", [{"measure": label, "value": value} for label, value in rows], ".2f")


if __name__ == "__main__":
    run_parts(__doc__, baselines, options, resources)
