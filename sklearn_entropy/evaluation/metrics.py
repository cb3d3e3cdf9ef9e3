"""Scores of one fold, and their summary over folds."""

from typing import Any, NamedTuple

import numpy as np
import scipy.stats
from numpy.typing import NDArray
from sklearn.metrics import matthews_corrcoef, precision_recall_fscore_support, roc_auc_score

METRICS = ("accuracy", "balanced_accuracy", "recall", "f1", "auc", "mcc")


class Predictions(NamedTuple):
    """Classes are numbers here. ``scores`` has a column for each, and is NaN if the classifier gives none."""

    truth: NDArray[np.intp]
    predicted: NDArray[np.intp]
    scores: NDArray[np.float64]


def predict(classifier: Any, X: Any, truth: NDArray[np.intp], classes: NDArray) -> Predictions:
    number_of = {key: i for i, label in enumerate(classes.tolist()) for key in (label, str(label))}

    def numbers(labels: Any) -> NDArray[np.intp]:
        return np.array([number_of[label] for label in np.ravel(labels).tolist()])

    scores = np.full((truth.size, classes.size), np.nan)
    if method := getattr(classifier, "predict_proba", None) or getattr(classifier, "decision_function", None):
        known = method(X)
        known = np.column_stack([-known, known]) if known.ndim == 1 else known
        scores[:] = min(known.min(), 0)  # a class that was not in training
        scores[:, numbers(classifier.classes_)] = known
    return Predictions(truth, numbers(classifier.predict(X)), scores)


def score(predictions: Predictions, positive: int | None, least_classes: int) -> dict[str, float]:
    """With fewer classes among the test rows than ``least_classes``, only accuracy has a meaning."""
    truth, predicted, scores = predictions
    present, values = np.unique(truth), {"accuracy": float(np.mean(predicted == truth))}
    if present.size < max(least_classes, 2):
        return dict.fromkeys(METRICS, np.nan) | values
    _, recalls, f1s, _ = precision_recall_fscore_support(truth, predicted, labels=present, zero_division=0)
    chosen = np.ones(present.size, bool) if positive is None else present == positive
    ranked = present[1:] if scores.shape[1] == 2 else present
    return values | {
        "balanced_accuracy": recalls.mean(),
        "recall": recalls[chosen].mean() if chosen.any() else np.nan,
        "f1": f1s[chosen].mean() if chosen.any() else np.nan,
        "auc": np.nan
        if np.isnan(scores).any()
        else float(np.mean([roc_auc_score(truth == i, scores[:, i]) for i in ranked])),
        "mcc": matthews_corrcoef(truth, predicted),
    }


def summarise_folds(folds: list[Predictions], positive: int | None, test_to_train: float) -> dict[str, Any]:
    """If a fold lacks a class, metrics other than accuracy come from all predictions pooled, with no interval."""
    by_fold = [score(fold, positive, fold.scores.shape[1]) for fold in folds]
    summary: dict[str, Any] = {}
    for metric in METRICS:
        summary |= _summarise(metric, np.array([fold[metric] for fold in by_fold]), test_to_train)
    if any(np.isnan(fold["mcc"]) for fold in by_fold):
        pooled = score(Predictions(*map(np.concatenate, zip(*folds, strict=True))), positive, 2)
        summary |= {metric: pooled[metric] for metric in METRICS[1:]}
    return summary


def _summarise(name: str, folds: NDArray[np.float64], test_to_train: float) -> dict[str, Any]:
    """The mean, spread and 95% interval, with Nadeau and Bengio's correction for shared training rows."""
    mean, spread, half = folds.mean(), np.nan, np.nan
    if folds.size > 1:
        spread = folds.std(ddof=1)
        half = scipy.stats.t.ppf(0.975, folds.size - 1) * spread * np.sqrt(1 / folds.size + test_to_train)
    low, high = np.clip([mean - half, mean + half], -1 if name == "mcc" else 0, 1)
    return {
        name: mean,
        f"{name}_std": spread,
        f"{name}_low": low,
        f"{name}_high": high,
        f"{name}_folds": folds.tolist(),
    }
