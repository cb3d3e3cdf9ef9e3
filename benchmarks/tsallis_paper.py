"""Reproduce case studies I to V of the Tsallis paper, with the paper's value beside ours.

The protocol is the paper's: plain stratified splits, ambiguity codes kept, min-max scaling, seed 63.
"""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from reproduction import Run
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

from sklearn_entropy import (
    KmerVectorizer,
    RenyiKmerFeaturizer,
    ShannonKmerFeaturizer,
    TsallisKmerFeaturizer,
    compare,
    plot,
)
from sklearn_entropy.datasets import DATASETS, fetch_dataset, make_coding_sequences
from sklearn_entropy.evaluation.catalogue import Unsupervised

SEED = 63
PAPER = pd.read_csv(Path(__file__).with_suffix(".csv"), comment="#")
NAMES = {dataset.paper_name: name for name, dataset in DATASETS.items()}
FIRST_THREE = ("D1", "D2", "D3")
ALL_CLASSIFIERS = ("gaussian_nb", "random_forest", "bagging", "mlp", "catboost")
METRICS = ("accuracy", "recall", "f1", "auc", "balanced_accuracy")
PAPER_PEAKS = {"D1": 0.96, "D2": 0.83, "D3": 0.7521}  # section 5.4


def load(dataset: str, quick: bool) -> pd.DataFrame:
    """Quick mode runs on simulated sequences, so that it needs no download."""
    return make_coding_sequences(40, max_length=400) if quick else fetch_dataset(NAMES[dataset])


def transformer(kind: str, q: float | None, protein: bool, quick: bool) -> Any:
    if kind in ("tsallis", "renyi"):
        return (TsallisKmerFeaturizer if kind == "tsallis" else RenyiKmerFeaturizer)(q, ambiguous="keep")
    if kind == "shannon":
        return ShannonKmerFeaturizer(ambiguous="keep")
    if kind == "length":
        return kind
    kmers = KmerVectorizer(1, 3 if quick else 5 if protein else 10)
    if kind == "svd":
        return make_pipeline(kmers, GramSVD(24))
    from umap import UMAP

    # UMAP needs only Euclidean distances. A full-rank SVD keeps those between training rows, and each
    # test row's order of neighbours, in a thousand columns instead of a million.
    return make_pipeline(kmers, GramSVD(), Unsupervised(UMAP(n_components=24, n_jobs=1)))


class GramSVD(TransformerMixin, BaseEstimator):
    """An exact truncated SVD through the Gram matrix, which is quick for few rows and many columns."""

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        values, vectors = np.linalg.eigh(gram(X, X))
        kept = np.flatnonzero(values > 1e-12 * values.max())[::-1][: self.n_components]
        self.rows_, self.basis_ = X, vectors[:, kept] / np.sqrt(values[kept])
        return vectors[:, kept] * np.sqrt(values[kept])

    def fit(self, X: Any, y: Any = None) -> "GramSVD":
        self.fit_transform(X)
        return self

    def transform(self, X: Any) -> Any:
        return gram(X, self.rows_) @ self.basis_


def gram(first: Any, second: Any) -> Any:
    """Short k-mers fill their columns, so those are multiplied as dense blocks."""
    dense = min(first.shape[1], 21_844)
    head = first[:, :dense].toarray() @ second[:, :dense].toarray().T
    return head + (first[:, dense:] @ second[:, dense:].T).toarray()


def evaluate(
    dataset: str, kind: str, q: float | None, classifiers: tuple[str, ...], cv: int | str, quick: bool
) -> pd.DataFrame:
    warnings.simplefilter("ignore", ConvergenceWarning)
    data = load(dataset, quick)
    mlp = MLPClassifier((100, 2), solver="lbfgs")
    results = compare(
        data.sequence,
        data.label,
        {kind: transformer(kind, q, dataset in ("D3", "D5"), quick)},
        {name: mlp if name == "mlp" else name for name in classifiers},
        2 if quick and cv == 10 else cv,
        groups=None,
        controls=False,
        random_state=SEED,
        progress=False,
    )
    return results[["features", "classifier", *METRICS]].assign(dataset=dataset, q=q)


def beside_paper(run: Run, table: int, cv: int | str) -> pd.DataFrame:
    paper = PAPER[PAPER.table == table]
    if run.quick:
        paper = paper[paper.features != "umap"].head(2)  # importing and compiling UMAP takes a minute
    steps = [
        (row.dataset, row.features, None if pd.isna(row.q) else row.q, (row.classifier,), cv, run.quick)
        for row in paper.itertuples()
    ]
    ours = pd.concat(run.map(evaluate, steps))
    shown = paper[["dataset", "features", "classifier"]].assign(q=[f"{q:g}" if q > 0 else "" for q in paper.q])
    for metric in METRICS:
        if paper[metric].notna().any():
            shown[metric.replace("_accuracy", "")] = [
                f"{a:.3f} ({b:.3f})" for a, b in zip(ours[metric], paper[metric], strict=True)
            ]
    return shown


def draw(run: Run, name: str, curves: pd.DataFrame) -> None:
    _, axes = plt.subplots(1, curves.dataset.nunique(), figsize=(12, 3.8), layout="constrained", squeeze=False)
    for ax, (dataset, rows) in zip(axes[0], curves.groupby("dataset"), strict=True):
        plot.plot_accuracy_by_q(rows.assign(features=rows.q), ax=ax).set_title(f"{dataset}: {NAMES[dataset]}")
    run.figure(name)


def case_study_1(run: Run, datasets: tuple[str, ...], qs: list[float]) -> None:
    step = int(run.args.q_every or 1)
    steps = [
        (dataset, "tsallis", q, ALL_CLASSIFIERS, 10, run.quick)
        for dataset in datasets
        for q in (qs if run.quick else sorted({*qs[::step], *PAPER.query("table == 2 and dataset == @dataset").q}))
    ]
    curves, rows = pd.concat(run.map(evaluate, steps), ignore_index=True), []
    for paper in PAPER[(PAPER.table == 2) & PAPER.dataset.isin(datasets)].itertuples():
        ours = (
            curves[(curves.dataset == paper.dataset) & (curves.classifier == paper.classifier)].set_index("q").accuracy
        )
        q = ours.idxmax() if paper.features == "best" else ours.idxmin()
        rows.append(
            {
                "dataset": paper.dataset,
                "classifier": paper.classifier,
                "": paper.features,
                "q": f"{q:g} ({paper.q:g})",
                "accuracy": f"{ours[q]:.3f} ({paper.accuracy:.3f})",
                "ours at the paper's q": ours.get(paper.q),
            }
        )
    run.table("table_2", rows)
    draw(run, "figure_1", curves)


def case_study_4(run: Run, datasets: tuple[str, ...], qs: list[float]) -> None:
    steps = [
        (dataset, kind, q, ("catboost",), "holdout", run.quick)
        for dataset in datasets
        for kind in ("tsallis", "renyi")
        for q in qs
    ]
    curves = pd.concat(run.map(evaluate, steps))
    rows = [
        {
            "dataset": dataset,
            "entropy": kind,
            "peak accuracy": f"{each.accuracy.max():.3f} ({PAPER_PEAKS[dataset]:.3f})",
            "mean for q < 5": each[each.q < 5].accuracy.mean(),
            "mean for q > 9": each[each.q > 9].accuracy.mean(),
        }
        for (dataset, kind), each in curves.groupby(["dataset", "features"])
    ]
    run.table("case_study_4", rows)
    draw(run, "figure_2", curves.assign(classifier=curves.features))


def findings(run: Run) -> None:
    """Length as a control, and the loss of distinct values at high q."""
    datasets = ["D1"] if run.quick else PAPER[PAPER.table == 7].dataset.unique()
    rows = []
    for dataset, result in zip(
        datasets, run.map(evaluate, [(d, "length", None, ("catboost",), 10, run.quick) for d in datasets]), strict=True
    ):
        sequences = load(dataset, run.quick).sequence
        entropy = pd.Series(TsallisKmerFeaturizer(2).fit_transform(sequences)[:, -1])
        correlation = entropy.corr(sequences.str.len(), method="spearman")
        rows.append(
            {
                "dataset": dataset,
                "accuracy of length alone": result.accuracy[0],
                "Spearman, length and k = 24": correlation,
            }
        )
    run.table("length", rows)
    sequences, rows = load("D1", run.quick).sequence, []
    for q in (2.3, 6, 9.2):
        for featurizer in (TsallisKmerFeaturizer, RenyiKmerFeaturizer):
            values = featurizer(q, ambiguous="keep").fit_transform(sequences)
            counts = {f"distinct at k = {k}": np.unique(values[:, k - 1]).size for k in (1, 4, 8, 24)}
            rows.append({"q": q, "entropy": featurizer.__name__.removesuffix("KmerFeaturizer"), **counts})
    run.table("rounding", rows, "g")


def main() -> None:
    run = Run(
        "tsallis_paper", __doc__, ("--q-every", "in case study I, take every n-th q and the paper's own (default 1)")
    )
    datasets = FIRST_THREE[:1] if run.quick else FIRST_THREE
    qs = [2.3, 9.2] if run.quick else [tenths / 10 for tenths in range(1, 101) if tenths != 10]
    findings(run)
    for table in (3, 4, 5, 6):
        run.table(f"table_{table}", beside_paper(run, table, "holdout"))
    run.table("table_7", beside_paper(run, 7, 10))
    case_study_4(run, datasets, qs)
    case_study_1(run, datasets, qs)


if __name__ == "__main__":
    main()
