"""Scores of one fold, and their summary over folds."""

import warnings
from typing import Any

import numpy as np
import scipy.stats
from numpy.typing import NDArray
from sklearn.metrics import matthews_corrcoef, precision_recall_fscore_support, roc_auc_score

METRICS = ("accuracy", "balanced_accuracy", "recall", "f1", "auc", "mcc")


def score(classifier: Any, X: Any, y: NDArray[np.intp], positive: int | None) -> dict[str, float]:
    """``y`` holds class numbers. Macro averages run over the classes in this fold."""
    predicted, present = np.ravel(classifier.predict(X)), np.unique(y)
    _, recalls, f1s, _ = precision_recall_fscore_support(y, predicted, labels=present, zero_division=0)
    chosen = np.ones(present.size, bool) if positive is None else present == positive
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a fold of one class has an MCC of 0
        mcc = matthews_corrcoef(y, predicted)
    return {
        "accuracy": float(np.mean(predicted == y)),
        "balanced_accuracy": recalls.mean(),
        "recall": recalls[chosen].mean() if chosen.any() else np.nan,
        "f1": f1s[chosen].mean() if chosen.any() else np.nan,
        "auc": _auc(classifier, X, y, present),
        "mcc": mcc,
    }


def _auc(classifier: Any, X: Any, y: NDArray, present: NDArray) -> float:
    method = getattr(classifier, "predict_proba", None) or getattr(classifier, "decision_function", None)
    if method is None or present.size < 2:
        return np.nan
    scores = method(X)
    by_class = dict(zip(classifier.classes_, [-scores, scores] if scores.ndim == 1 else scores.T, strict=True))
    labels = present[1:] if present.size == len(by_class) == 2 else present
    return float(
        np.mean([roc_auc_score(y == label, by_class[label]) if label in by_class else 0.5 for label in labels])
    )


def summarise(name: str, folds: NDArray[np.float64], test_to_train: float) -> dict[str, Any]:
    """The mean, spread and 95% interval, with Nadeau and Bengio's correction for shared training rows."""
    known = folds[~np.isnan(folds)]
    mean, spread, half = known.mean() if known.size else np.nan, np.nan, np.nan
    if known.size > 1:
        spread = known.std(ddof=1)
        half = scipy.stats.t.ppf(0.975, known.size - 1) * spread * np.sqrt(1 / known.size + test_to_train)
    low, high = np.clip([mean - half, mean + half], -1 if name == "mcc" else 0, 1)
    return {
        name: mean,
        f"{name}_std": spread,
        f"{name}_low": low,
        f"{name}_high": high,
        f"{name}_folds": folds.tolist(),
    }
