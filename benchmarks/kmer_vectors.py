"""Speed of KmerVectorizer and of fitting EntropyClassifier, beside other libraries, on one thread."""

import os
import sys
import time
from functools import partial

import numpy as np
from harness import best_time, measure_process, random_sequences, report, run_parts
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from sklearn_entropy import EntropyClassifier, KmerVectorizer
from sklearn_entropy.datasets import fetch_dataset, make_coding_sequences

os.environ["RAYON_NUM_THREADS"] = "1"


def vectorizer() -> None:
    from kmer.encoders import SpectrumEncoder
    from pykmertools import OligoComputer

    transcripts, rows = fetch_dataset("lncrna").sequence.str.upper().str.replace("[^ACGT]", "", regex=True).tolist(), []
    for name, sequences in {"transcripts": transcripts, "simulated 150 nt reads": random_sequences(5000, 150)}.items():
        per_base = 1e9 / sum(map(len, sequences))
        for k_min, k_max, goal in ((3, 3, 2), (6, 6, 2), (1, 10, 10)):
            ours = KmerVectorizer(k_min, k_max, alphabet="dna").fit_transform
            if k_min == k_max:
                others = {
                    "kmer-learn": SpectrumEncoder(k_max).fit_transform,
                    "pykmertools": partial(OligoComputer(k_max).vectorise_batch, mins=False),
                }
                counts = others["kmer-learn"](sequences).toarray()
                np.testing.assert_allclose(ours(sequences).toarray(), counts / counts.sum(axis=1, keepdims=True))
            else:
                others = {
                    "CountVectorizer": CountVectorizer(
                        analyzer="char", ngram_range=(1, 10), lowercase=False
                    ).fit_transform
                }
            times = {
                library: best_time(partial(method, sequences), 0.3) * per_base for library, method in others.items()
            }
            fastest, own = min(times, key=times.__getitem__), best_time(partial(ours, sequences)) * per_base
            rows.append(
                {
                    "input": name,
                    "k": f"{k_min}..{k_max}",
                    "ours, ns a base": own,
                    "fastest other": fastest,
                    "its ns a base": times[fastest],
                    "ratio": times[fastest] / own,
                    "goal": goal,
                }
            )
    report("kmer_vectorizer", rows, ".1f")


def classifier() -> None:
    data = make_coding_sequences(10_000, min_length=1000, max_length=1000)
    labels = np.where(np.random.default_rng(0).random(len(data)) < 0.1, data.label[::-1], data.label)  # 10% are wrong
    EntropyClassifier().fit(data.sequence[:20], labels[:20])
    seconds = []
    for model in (
        EntropyClassifier(),
        make_pipeline(CountVectorizer(analyzer="char", ngram_range=(1, 6)), RandomForestClassifier()),
    ):
        start = time.perf_counter()
        model.fit(data.sequence, labels)
        seconds.append(time.perf_counter() - start)
    code = (
        "import numpy as np, sklearn_entropy as s;"
        "d = s.datasets.make_coding_sequences(10_000, min_length=1000, max_length=1000);"
        "s.EntropyClassifier().fit(d.sequence, np.random.default_rng(0).permutation(d.label))"
    )
    worst, peak = measure_process(sys.executable, "-c", code)
    columns = {
        "ours, s": seconds[0],
        "CountVectorizer + forest, s": seconds[1],
        "ratio (goal 2)": seconds[1] / seconds[0],
    }
    report(
        "classifier_speed",
        [{**columns, "ours on shuffled labels, s with start-up": worst, "its peak MB (goal 2,000)": peak}],
        ".1f",
    )


if __name__ == "__main__":
    run_parts(__doc__, vectorizer, classifier)
