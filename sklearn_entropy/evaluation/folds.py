"""The work of one fold: features once, then every classifier on them."""

import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler

from ..estimators.labels import fit_with
from .metrics import score
from .splits import Split

MOST_DENSE_CELLS = 3 * 10**7


class Data(NamedTuple):
    X: NDArray[np.object_]
    y: NDArray[np.intp]
    groups: NDArray[np.int64]
    positive: int | None


def evaluate_fold(
    data: Data, split: Split, inner: list[Split], features: Any, candidates: list[dict], classifiers: Mapping[Any, Any]
) -> dict[Any, dict[str, Any]]:
    """Score each classifier on the test rows, with the candidate that did best for it on the inner splits.

    ``features`` is None for classifiers that take sequences.
    """
    winners, start = dict.fromkeys(classifiers, 0), time.perf_counter()
    if len(candidates) > 1:
        accuracy = np.zeros((len(classifiers), len(candidates)))
        for i, candidate in enumerate(candidates):
            for rows in inner:
                fitted = _fit_all(data, rows, features, candidate, classifiers)
                accuracy[:, i] += [np.mean(np.ravel(model.predict(X)) == data.y[rows[1]]) for _, model, X, _ in fitted]
        winners = dict(zip(classifiers, accuracy.argmax(axis=1).tolist(), strict=True))
    search_time, results = (time.perf_counter() - start) / len(classifiers), {}
    for winner in set(winners.values()):
        chosen = {name: classifiers[name] for name in classifiers if winners[name] == winner}
        for name, model, X, seconds in _fit_all(data, split, features, candidates[winner], chosen):
            scores = score(model, X, data.y[split[1]], data.positive)
            results[name] = {**scores, "fit_time": seconds + search_time, "params": candidates[winner]}
    return results


def _fit_all(
    data: Data, split: Split, features: Any, parameters: dict, classifiers: Mapping[Any, Any]
) -> Iterator[tuple[Any, Any, Any, float]]:
    """Yield each classifier's name, its fitted clone, the test input for it, and the seconds of its fit."""
    train, test = split
    X_train, X_test, y, groups = data.X[train], data.X[test], data.y[train], data.groups[train]
    feature_time, constant = 0.0, False
    if features is not None:
        start, features = time.perf_counter(), clone(features).set_params(**parameters)
        X_train = fit_with(features, X_train, y, "fit_transform", groups=groups)
        feature_time = time.perf_counter() - start
        X_train, X_test = _scale(X_train, features.transform(X_test))
        constant = not X_train.max()
    for name, classifier in classifiers.items():
        start = time.perf_counter()
        # On constant features, some learners fail and others divide by zero.
        model = fit_with(DummyClassifier() if constant else clone(classifier), X_train, y, groups=groups)
        yield name, model, X_test, feature_time + time.perf_counter() - start


def _scale(train: Any, test: Any) -> tuple[Any, Any]:
    """Min-max scaling learnt on the training rows. Records with no usable letter get the training mean."""
    if scipy.sparse.issparse(train) and np.prod(train.shape) <= MOST_DENSE_CELLS:
        train, test = train.toarray(), test.toarray()
    scaler = MaxAbsScaler() if scipy.sparse.issparse(train) else MinMaxScaler()
    steps = make_pipeline(SimpleImputer(keep_empty_features=True), scaler).set_output(transform="default")
    return steps.fit_transform(train), steps.transform(test)
