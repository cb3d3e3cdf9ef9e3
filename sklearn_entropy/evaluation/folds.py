"""The work of one fold: features once, then every classifier on them."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler
from sklearn.utils import get_tags

from ..estimators.labels import fit_with
from .metrics import Predictions, predict
from .splits import Split

MOST_DENSE_CELLS = 3 * 10**7


class Data(NamedTuple):
    X: NDArray[np.object_]
    y: NDArray[np.intp]  # numbers in `classes`
    classes: NDArray
    groups: NDArray[np.int64]


class Outcome(NamedTuple):
    predictions: Predictions
    fit_time: float
    params: dict[str, Any]


def evaluate_fold(
    data: Data, split: Split, inner: list[Split], features: Any, candidates: list[dict], classifiers: Mapping[Any, Any]
) -> dict[Any, Outcome]:
    """Test each classifier with the candidate parameters that did best for it on the inner splits.

    ``features`` is None for a classifier that takes sequences. The candidates are then its own.
    """
    winners, start = dict.fromkeys(classifiers, 0), time.perf_counter()
    if len(candidates) > 1:
        accuracy = np.zeros((len(classifiers), len(candidates)))
        for i, candidate in enumerate(candidates):
            for rows in inner:
                outcomes = _fit_all(data, rows, features, candidate, classifiers).values()
                accuracy[:, i] += [np.mean(each.predictions.truth == each.predictions.predicted) for each in outcomes]
        winners = dict(zip(classifiers, accuracy.argmax(axis=1).tolist(), strict=True))
    search_time, results = (time.perf_counter() - start) / len(classifiers), {}
    for winner in set(winners.values()):
        chosen = {name: classifiers[name] for name in classifiers if winners[name] == winner}
        for name, outcome in _fit_all(data, split, features, candidates[winner], chosen).items():
            results[name] = outcome._replace(fit_time=outcome.fit_time + search_time)
    return results


def _fit_all(
    data: Data, split: Split, features: Any, parameters: dict, classifiers: Mapping[Any, Any]
) -> dict[Any, Outcome]:
    train, test = split
    X_train, X_test, y, groups = data.X[train], data.X[test], data.classes[data.y[train]], data.groups[train]
    feature_time, constant, outcomes = 0.0, False, {}
    if features is not None:
        start, features = time.perf_counter(), clone(features).set_params(**parameters)
        X_train = fit_with(features, X_train, y, "fit_transform", groups=groups)
        feature_time = time.perf_counter() - start
        X_train, X_test = _scale(X_train, features.transform(X_test))
        constant = not X_train.max()
    for name, classifier in classifiers.items():
        # On constant features, some learners fail and others divide by zero.
        start, model = time.perf_counter(), DummyClassifier() if constant else clone(classifier)
        if features is None:
            model.set_params(**parameters)
        elif scipy.sparse.issparse(X_train) and not get_tags(model).input_tags.sparse:
            raise ValueError(
                f"{name} needs dense input, and {X_train.shape[1]:,} columns are too many. Lower k, or add an SVD."
            )
        fit_with(model, X_train, y, groups=groups)
        seconds = feature_time + time.perf_counter() - start
        outcomes[name] = Outcome(predict(model, X_test, data.y[test], data.classes), seconds, parameters)
    return outcomes


def _scale(train: Any, test: Any) -> tuple[Any, Any]:
    """Min-max scaling learnt on the training rows. Records with no usable letter get the training mean."""
    if scipy.sparse.issparse(train) and np.prod(train.shape) <= MOST_DENSE_CELLS:
        train, test = train.toarray(), test.toarray()
    scaler = MaxAbsScaler() if scipy.sparse.issparse(train) else MinMaxScaler()
    steps = make_pipeline(SimpleImputer(keep_empty_features=True), scaler).set_output(transform="default")
    return steps.fit_transform(train), steps.transform(test)
