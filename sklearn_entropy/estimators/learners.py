"""The learners inside EntropyClassifier."""

from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import VotingClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize
from sklearn.svm import SVC
from sklearn.utils import gen_batches

from .labels import sample_classes

SVM_ROWS = 6000  # a kernel machine's time grows with the square of this
LEAST_CLASS_WEIGHT = 10  # rows
MARGIN_TO_LOGIT = 2.5
MARGINS_AT_ONCE = 1 << 20


class Blend(VotingClassifier):
    """A soft vote, divided by the class sizes to the power ``balance``.

    Trees and SVMs understate rare classes, and row weights hardly move a model that fits every row.
    """

    def __init__(self, estimators: list[tuple[str, Any]], balance: float = 0.0) -> None:
        super().__init__(estimators, voting="soft")
        self.balance = balance

    def fit(self, X: Any, y: Any) -> Self:
        self.class_sizes_ = np.unique(y, return_counts=True)[1]
        return super().fit(X, y)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return normalize(super().predict_proba(X) / self.class_sizes_**self.balance, "l1")


class SoftSVC(ClassifierMixin, BaseEstimator):
    """An RBF SVM on a bounded sample, with margins as probabilities. Calibration would fail on tiny classes."""

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: NDArray) -> Self:
        by_class = sample_classes(y, SVM_ROWS / len(y), 50, self.random_state)
        rows = np.sort(np.concatenate(by_class))
        # Unweighted, a handful of rows could never bend the boundary.
        weights = {y[each[0]]: max(LEAST_CLASS_WEIGHT / each.size, 1) for each in by_class}
        X, y = np.asarray(X)[rows], y[rows]
        self.gamma_ = 1 / (X.shape[1] * (X.var() or 1))
        svm = SVC(C=2, gamma=self.gamma_, class_weight=weights, random_state=0).fit(X, y)
        # libsvm predicts one row at a time. As a matrix product, the same margins take a tenth as long.
        n_classes, self.support_ends_ = svm.classes_.size, np.cumsum(svm.n_support_)
        sign = MARGIN_TO_LOGIT * (-1 if n_classes == 2 else 1)  # scikit-learn reverses it for two classes
        # libsvm's margins favour the lower class of each pair. These favour the vector's own class over each other.
        sides = np.sign(np.arange(n_classes) - np.repeat(np.arange(n_classes), svm.n_support_)[:, None])
        self.coef_, self.intercept_ = sign * sides.astype(float), np.zeros((n_classes, n_classes))
        self.coef_[sides != 0] *= svm.dual_coef_.T.ravel()
        self.intercept_[np.triu_indices(n_classes, 1)] = sign * svm.intercept_
        self.support_vectors_, self.classes_ = svm.support_vectors_, svm.classes_
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A class is as likely as it is to win all its pairwise contests."""
        batches = gen_batches(len(X), int(np.clip(MARGINS_AT_ONCE // self.classes_.size**2, 1, 256)))
        return normalize(1 / np.vstack([self._odds_against(X[rows]) for rows in batches]), "l1")

    def _odds_against(self, X: NDArray) -> NDArray[np.float64]:
        kernel = rbf_kernel(X, self.support_vectors_, self.gamma_)
        by_class = [kernel[:, a:b] @ self.coef_[a:b] for a, b in pairwise([0, *self.support_ends_])]
        support = np.stack(by_class, axis=1) + self.intercept_
        return np.exp(support.transpose(0, 2, 1) - support).sum(axis=2)

    def predict(self, X: Any) -> NDArray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
