"""What the supervised estimators share."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.multiclass import check_classification_targets

from .base import SequenceEstimator, SequenceFeaturizer


def encode_labels(rows: list[str], y: Any) -> tuple[NDArray, NDArray[np.intp]]:
    """Return the sorted classes, and each row's number among them."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    check_consistent_length(rows, y)
    if (missing := np.flatnonzero(pd.isna(np.asarray(y, dtype=object)))).size:
        raise ValueError(f"The label in row {missing[0]} is missing.")
    values = column_or_1d(np.asarray(y, dtype=object), warn=True).tolist()
    if len({isinstance(value, str) for value in values}) > 1:
        raise ValueError("The labels mix text and numbers. Make them all one kind.")
    labels = np.array(values, dtype=object if values and isinstance(values[0], str) else None)
    check_classification_targets(labels)
    classes, numbers = np.unique(labels, return_inverse=True)
    if classes.size == 0:
        raise ValueError("There are no sequences.")
    if classes.size < 2:
        raise ValueError(f"The labels hold only one class, {classes.tolist()[0]!r}. At least two are needed.")
    return classes, numbers


def sample_classes(y: NDArray, share: float, least: int, random_state: Any) -> list[NDArray[np.intp]]:
    """The rows of a random share of each class, but at least ``least`` where it has them."""
    rng = check_random_state(random_state)
    by_class = [rng.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]
    return [rows[: max(round(share * rows.size), least)] for rows in by_class]


def fit_with(estimator: Any, X: Any, y: Any, method: str = "fit", **offered: Any) -> Any:
    """Fit, and pass on whichever of ``offered`` the estimator or any step inside it asks for."""
    with config_context(enable_metadata_routing=True):
        wanted = get_routing_for_object(estimator).consumes("fit", [k for k, v in offered.items() if v is not None])
        if wanted:
            return getattr(estimator, method)(X, y, **{name: offered[name] for name in wanted})
    return getattr(estimator, method)(X, y)


class SupervisedFeaturizer(SequenceFeaturizer):
    """Base of the transformers that learn from labels. Their ``fit_transform`` keeps ``groups`` apart."""

    __metadata_request__fit = {"groups": True}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class SequenceClassifier(ClassifierMixin, SequenceEstimator):
    """Base of the classifiers. A subclass sets ``classes_`` and adds ``_probabilities``."""

    classes_: NDArray

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return each sequence's probability of each class, in the order of ``classes_``."""
        rows = self._fitted_rows(X)
        return self._probabilities(rows) if rows else np.empty((0, self.classes_.size))

    def predict(self, X: Any) -> NDArray:
        """Return each sequence's most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _probabilities(self, rows: list[str]) -> NDArray[np.float64]:
        raise NotImplementedError
