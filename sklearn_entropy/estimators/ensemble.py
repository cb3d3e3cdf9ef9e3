"""Training and voting on many crops of each sequence."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from ..encoding.alphabets import get_alphabet
from ..encoding.containers import as_strings
from ..encoding.copies import copy_groups
from .docstrings import shared_parameters
from .labels import SequenceClassifier, encode_labels, fit_with
from .parameters import HasMethods, integer


@shared_parameters
class CropEnsembleClassifier(SequenceClassifier):
    """Train a classifier on many crops of each sequence, and average its predictions over crops.

    Cross-validation splits the sequences before this crops them, so none is on both sides.

    Parameters
    ----------
    augmenter : augmenter
        Such as :class:`RatioCropAugmenter`.
    estimator : classifier
        Anything that takes sequences: the CNN, or a Pipeline that starts with a featurizer. Steps that
        ask for ``groups``, as :class:`CrossEntropyFeaturizer` does, get the source row of each crop.
        Without ``predict_proba``, each crop casts one vote.
    n_crops : int, default=16
        Training crops for each sequence.
    n_votes : int, optional
        Crops for each prediction. By default ``n_crops``.

    Attributes
    ----------
    augmenter_, estimator_ : estimator
        The fitted clones.
    {classes_}
    {alphabet_}

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn_entropy import CropEnsembleClassifier, EntropyCropAugmenter, ShannonKmerFeaturizer
    >>> from sklearn_entropy.datasets import make_repeat_expansions
    >>> train, test = make_repeat_expansions(24), make_repeat_expansions(24, random_state=1)
    >>> crops = EntropyCropAugmenter(120, n_candidates="all", offset_ratio=0.5, n=3, pick="min")
    >>> model = make_pipeline(ShannonKmerFeaturizer(k_max=3), LogisticRegression())
    >>> CropEnsembleClassifier(crops, model).fit(train.sequence, train.label).score(test.sequence, test.label)
    1.0
    """

    _parameter_constraints = {
        "augmenter": [HasMethods(["fit", "augment"])],
        "estimator": [HasMethods(["fit", "predict"])],
        "n_crops": [integer(1)],
        "n_votes": [integer(1), None],
    }
    __metadata_request__fit = {"groups": True, "X_val": True, "y_val": True}

    def __init__(self, augmenter: Any, estimator: Any, n_crops: int = 16, *, n_votes: int | None = None) -> None:
        self.augmenter = augmenter
        self.estimator = estimator
        self.n_crops = n_crops
        self.n_votes = n_votes

    def fit(self, X: Any, y: Any, groups: Any = None, X_val: Any = None, y_val: Any = None) -> Self:
        """Fit on crops. ``groups`` of related sequences and validation data go to steps that ask for them."""
        self._validate_params()
        rows = as_strings(X)
        self.augmenter_ = clone(self.augmenter).fit(rows)
        classes, numbers = encode_labels(rows, y)
        crops, labels, source = self.augmenter_.augment(rows, classes[numbers], self.n_crops)
        if X_val is not None:
            X_val, y_val, _ = self.augmenter_.augment(X_val, y_val, self.n_crops)
        groups = copy_groups(rows, get_alphabet(self.augmenter_.alphabet_), groups)[source]
        self.estimator_ = fit_with(clone(self.estimator), crops, labels, groups=groups, X_val=X_val, y_val=y_val)
        self.alphabet_, self.classes_ = self.augmenter_.alphabet_, classes
        return self

    def _probabilities(self, rows: list[str]) -> NDArray[np.float64]:
        crops, _, source = self.augmenter_.augment(rows, None, self.n_votes or self.n_crops)
        if hasattr(self.estimator_, "predict_proba"):
            votes = self.estimator_.predict_proba(crops)
        else:
            votes = np.reshape(self.estimator_.predict(crops), (-1, 1)) == self.classes_
        firsts = np.searchsorted(source, np.arange(len(rows)))
        return np.add.reduceat(np.asarray(votes, dtype=float), firsts) / np.bincount(source)[:, None]
