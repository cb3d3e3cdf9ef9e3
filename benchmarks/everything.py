"""Milliseconds for every public estimator, function and command, on three shapes of simulated input.

Each is timed once, after a warm-up on other sequences. Estimators are timed for fit plus transform or
predict. Give words on the command line to run only the entries whose names hold one of them.
"""

import io
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from harness import random_sequences, report
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import sklearn_entropy as se
from sklearn_entropy.cli.app import app
from sklearn_entropy.cnn import SequenceCNNClassifier

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


class Input(NamedTuple):
    dna: list[str]
    protein: list[str]
    labels: list[str]
    folder: Path


def simulate(folder: Path, n: int, length: int, seed: int) -> Input:
    """Lengths vary by a third. The DNA has 42% GC and one N in 10,000 letters."""
    lengths = np.random.default_rng(seed).integers(2 * length // 3, length + 1, n)
    dna = random_sequences(n, length, "ACGTN", seed, [0.29, 0.21, 0.21, 0.2899, 0.0001])
    dna, protein = (
        [s[:size] for s, size in zip(each, lengths, strict=True)]
        for each in (dna, random_sequences(n, length, AMINO_ACIDS, seed))
    )
    labels = ["ab"[i % 2] for i in range(n)]
    folder.mkdir()
    (folder / "x.fasta").write_text("".join(f">s{i}\n{s}\n" for i, s in enumerate(dna)))
    (folder / "x.fastq").write_text("".join(f"@s{i}\n{s}\n+\n{'I' * len(s)}\n" for i, s in enumerate(dna)))
    table = se.read_sequences(folder / "x.fasta").assign(label=labels)
    table.to_csv(folder / "x.csv", index=False)
    table.to_parquet(folder / "x.parquet")
    return Input(dna, protein, labels, folder)


def estimator(model: Any, protein: bool = False) -> tuple[str, Callable[[Input], Any], bool]:
    def call(data: Input) -> Any:
        X = data.protein if protein else data.dna
        return (
            model.fit(X, data.labels).predict(X) if hasattr(model, "predict") else model.fit_transform(X, data.labels)
        )

    name = " ".join(repr(model).split()) if len(repr(model)) < 80 else type(model).__name__
    return f"`{name}`" + ", protein" * protein, call, model.__sklearn_tags__().target_tags.required


def command(line: str) -> tuple[str, Callable[[Input], Any], bool]:
    def call(data: Input) -> None:
        with redirect_stdout(io.TextIOWrapper(io.BytesIO())):
            app(
                [str(data.folder / word) if word.startswith(("x.", "out.")) else word for word in line.split()],
                standalone_mode=False,
            )

    return f"`{line}`", call, line.startswith(("compare", "predict"))


def function(name: str, first: Callable[[Input], tuple], **options: Any) -> tuple[str, Callable[[Input], Any], bool]:
    shown = ", ".join(f"{key}={value!r}" for key, value in options.items())
    return f"`{name}({shown})`", lambda data: getattr(se, name)(*first(data), **options), name == "compare"


ENTRIES = [
    *(
        estimator(se.TsallisKmerFeaturizer(**each))
        for each in (
            {},
            {"canonical": True},
            {"ambiguous": "keep"},
            {"scale": "max"},
            {"scale": "random"},
            {"k_max": 64},
            {"q": [0.5, 1, 2.3, 4]},
        )
    ),
    *(
        estimator(model)
        for model in (se.RenyiKmerFeaturizer(), se.RenyiKmerFeaturizer(200), se.ShannonKmerFeaturizer())
    ),
    *(
        estimator(se.EntropyRankTransformer(**each))
        for each in (
            {},
            {"aggregate": "mean_rank"},
            {"aggregate": "convolution"},
            {"T": 98, "n": 2},
            {"T": 1000, "n": 3},
            {"n": 3, "aggregate": "convolution"},
        )
    ),
    *(
        estimator(se.KmerVectorizer(**each))
        for each in ({}, {"k_max": 6, "canonical": True}, {"k_min": 21, "k_max": 21})
    ),
    *(
        estimator(model)
        for model in (
            se.MutualInformationFeaturizer(),
            se.MutualInformationFeaturizer(corrected=False),
            se.CrossEntropyFeaturizer(),
        )
    ),
    *(
        estimator(cls(), True)
        for cls in (
            se.TsallisKmerFeaturizer,
            se.EntropyRankTransformer,
            se.KmerVectorizer,
            se.MutualInformationFeaturizer,
            se.CrossEntropyFeaturizer,
        )
    ),
    *(
        estimator(cls(66))
        for cls in (
            se.CenterCropAugmenter,
            se.RandomCropAugmenter,
            se.RatioCropAugmenter,
            se.EntropyCropAugmenter,
            se.KolmogorovCropAugmenter,
        )
    ),
    estimator(se.RatioCropAugmenter(66, n_candidates="all", offset_ratio=0.5)),
    estimator(
        se.CropEnsembleClassifier(se.RatioCropAugmenter(66), make_pipeline(se.RenyiKmerFeaturizer(), GaussianNB()))
    ),
    estimator(SequenceCNNClassifier(max_epochs=1)),
    estimator(se.EntropyClassifier()),
    function("entropy_rank_ratio", lambda data: (data.dna,)),
    *(
        function("entropy_profile", lambda data: (data.dna,), step=1, **each)
        for each in ({}, {"n": 2, "null": "composition"}, {"measure": "renyi", "k": 4}, {"measure": "shannon", "k": 16})
    ),
    *(
        (f"`read_sequences`, {kind}", lambda data, kind=kind: se.read_sequences(data.folder / f"x.{kind}"), False)
        for kind in ("fasta", "fastq", "csv", "parquet")
    ),
    *(
        function(
            "compare", lambda data: (data.dna, data.labels), features="renyi", classifiers="gaussian_nb", cv=2, **each
        )
        for each in ({}, {"groups": "similarity"})
    ),
    *map(
        command,
        (
            "features x.fasta -o out.parquet",
            "features x.fasta -o out.csv",
            "scan x.fasta -o out.bedgraph",
            "scan x.fasta -o out.bed",
            "scan x.fasta -o out.fasta",
        ),
    ),
    *map(command, ("compare x.csv --features renyi --classifiers gaussian_nb --cv 2", "predict --train x.csv x.fasta")),
]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        warm_up = simulate(Path(folder, "warm"), 8, 2000, 0)
        shapes = {"1 x 1 kb": (1, 1000), "100,000 x 150": (100_000, 150), "4 x 2 Mb": (4, 2_000_000)}
        inputs = {name: simulate(Path(folder, str(n)), n, length, n) for name, (n, length) in shapes.items()}
        for name, call, supervised in ENTRIES:
            if any(word in name for word in sys.argv[1:] or [""]):
                call(warm_up)
                rows.append({"entry": name})
                for shape, data in inputs.items():
                    start = time.perf_counter()
                    if len(data.dna) > 1 or not supervised:
                        call(data)
                        rows[-1][shape] = 1e3 * (time.perf_counter() - start)
                print(rows[-1], file=sys.stderr)
    report("everything", [{key: row.get(key) for key in ("entry", *shapes)} for row in rows], ",.1f")


if __name__ == "__main__":
    main()
