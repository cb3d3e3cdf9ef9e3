"""The learners inside EntropyClassifier."""

from itertools import combinations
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
        owner, pairs = np.searchsorted(svm.classes_, y[svm.support_]), combinations(range(svm.classes_.size), 2)
        sign = -1 if svm.classes_.size == 2 else 1  # scikit-learn reverses it for two classes
        columns = [svm.dual_coef_[b - 1] * (owner == a) + svm.dual_coef_[a] * (owner == b) for a, b in pairs]
        self.coef_, self.intercept_ = sign * np.column_stack(columns), sign * svm.intercept_
        self.support_vectors_, self.classes_ = svm.support_vectors_, svm.classes_
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A class is as likely as it is to win all its pairwise contests."""
        kernels = (rbf_kernel(X[rows], self.support_vectors_, self.gamma_) for rows in gen_batches(len(X), 256))
        margins = MARGIN_TO_LOGIT * (np.vstack([kernel @ self.coef_ for kernel in kernels]) + self.intercept_)
        odds_against = np.ones((len(margins), self.classes_.size))
        for margin, (first, second) in zip(margins.T, combinations(range(self.classes_.size), 2), strict=True):
            odds_against[:, first] += np.exp(-margin)
            odds_against[:, second] += np.exp(margin)
        return normalize(1 / odds_against, "l1")

    def predict(self, X: Any) -> NDArray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
