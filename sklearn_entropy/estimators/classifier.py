"""One recipe for any set of labelled sequences."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ..encoding.copies import copy_groups
from ..encoding.encoder import Text
from ..kernels.letters import has_letters
from .cross_entropy import CrossEntropyFeaturizer
from .docstrings import shared_parameters
from .kmer_entropy import RenyiKmerFeaturizer
from .kmer_vectorizer import KmerVectorizer
from .labels import SequenceClassifier, encode_labels, fit_with
from .learners import Blend, SoftSVC
from .length import LengthFeaturizer
from .mutual_information import MutualInformationFeaturizer
from .neighbours import NeighbourFeaturizer
from .nucleotides import NucleotideLayout
from .parameters import integer, one_of
from .residues import ResidueComposition, ResidueLayout

TREE_ROWS = 4000  # a tree's sample on larger data
BALANCE = {None: 0.3, "balanced": 0.6}


@shared_parameters
class EntropyClassifier(SequenceClassifier):
    """A classifier for DNA, RNA or protein sequences that needs no tuning.

    Its features are class cross-entropies and likeness to each class's nearest members, both cross-fitted,
    with k-mer entropies, length and composition. Nucleotides add mutual information, open frames and stems,
    and proteins add residue properties. Extra trees and a kernel SVM learn from them, and their
    probabilities are averaged. These rank well, but are not calibrated. A sequence with no usable letter
    gets the class shares of the training data.

    Parameters
    ----------
    n_estimators : int, default=300
        The number of trees.
    class_weight : "balanced", optional
        Rare classes are always favoured a little. "balanced" favours them more, which trades accuracy for
        their recall.
    {random_state}
    {alphabet}
    {ambiguous}
    {n_jobs}

    Attributes
    ----------
    pipeline_ : sklearn.pipeline.Pipeline
        The fitted steps ``features``, ``impute`` and ``learner``. Clone it to change the recipe.
    feature_importances_ : pandas.Series
        The trees' impurity importances, indexed by feature name.
    class_prior_ : numpy.ndarray
        The share of each class in the training data.
    {classes_}
    {alphabet_}

    Examples
    --------
    >>> from sklearn_entropy import EntropyClassifier
    >>> from sklearn_entropy.datasets import make_coding_sequences
    >>> data = make_coding_sequences(80)
    >>> model = EntropyClassifier(random_state=0).fit(data.sequence[:60], data.label[:60])
    >>> model.score(data.sequence[60:], data.label[60:])
    1.0
    """

    _parameter_constraints = {
        **SequenceClassifier._parameter_constraints,
        "n_estimators": [integer(1)],
        "class_weight": [one_of("balanced"), None],
        "random_state": ["random_state"],
    }
    __metadata_request__fit = {"groups": True}

    def __init__(
        self,
        *,
        n_estimators: int = 300,
        class_weight: str | None = None,
        random_state: Any = None,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.class_weight = class_weight
        self.random_state = random_state
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit the recipe. Rows that share a value of ``groups``, such as homologues, are cross-fitted together."""
        rows = self._fit_rows(X)
        classes, numbers = encode_labels(rows, y)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        steps = [
            ("features", self._features(seed, _can_cross_fit(copy_groups(rows, self._alphabet, groups), numbers))),
            ("impute", SimpleImputer(keep_empty_features=True).set_output(transform="default")),
            ("learner", self._learner(len(rows), classes.size, seed)),
        ]
        self.pipeline_ = fit_with(Pipeline(steps), rows, classes[numbers], groups=groups)
        # Predictions are spread over batches instead, since threads would add up the trees in any order.
        self.pipeline_.set_params(**{name: None for name in self.pipeline_.get_params() if name.endswith("n_jobs")})
        self._trees.set_params(n_jobs=1)
        self.class_prior_, self.classes_ = np.bincount(numbers) / numbers.size, classes
        return self

    @property
    def feature_importances_(self) -> pd.Series:
        check_is_fitted(self)
        return pd.Series(self._trees.feature_importances_, self.pipeline_["features"].get_feature_names_out())

    @property
    def _trees(self) -> ExtraTreesClassifier:
        return self.pipeline_["learner"].named_estimators_["trees"]

    def _features(self, seed: int, cross_fit: bool) -> FeatureUnion:
        dna = self.alphabet_ == "dna"
        shared: dict[str, Any] = {"alphabet": self.alphabet_, "n_jobs": self.n_jobs}
        composition = KmerVectorizer(1, 3 if dna else 1, sparse=False, **shared)
        supervised = {
            "cross_entropy": CrossEntropyFeaturizer(center=True, random_state=seed, **shared),
            "neighbours": NeighbourFeaturizer(random_state=seed, **shared),
        }
        parts = [
            *((name, featurizer if cross_fit else "drop") for name, featurizer in supervised.items()),
            ("entropy", RenyiKmerFeaturizer(k_max=12 if dna else 4, **shared)),
            ("length", LengthFeaturizer(**shared)),
            # The square root gives rare and common k-mers about the same noise.
            ("composition", make_pipeline(composition, FunctionTransformer(np.sqrt, feature_names_out="one-to-one"))),
            ("pairs", MutualInformationFeaturizer(**shared)) if dna else ("residues", ResidueComposition(**shared)),
            ("layout", (NucleotideLayout if dna else ResidueLayout)(**shared)),
        ]
        return FeatureUnion(parts).set_output(transform="default")

    def _learner(self, n_rows: int, n_classes: int, seed: int) -> Blend:
        sample = {"bootstrap": True, "max_samples": max(TREE_ROWS, n_rows // 10)} if n_rows > TREE_ROWS else {}
        share = min(0.3, 3 / n_classes)  # each class adds columns
        trees = ExtraTreesClassifier(
            self.n_estimators, max_features=share, random_state=seed, n_jobs=self.n_jobs, **sample
        )
        return Blend(
            [("trees", trees), ("svm", make_pipeline(StandardScaler(), SoftSVC(seed)))], BALANCE[self.class_weight]
        )

    def _probabilities(self, rows: list[str]) -> NDArray[np.float64]:
        return np.concatenate(self._map(self._predict_text, rows))

    def _predict_text(self, text: Text) -> NDArray[np.float64]:
        usable = has_letters(*self._encode(text), self._alphabet.size)
        return np.where(usable[:, None], self.pipeline_.predict_proba(text.rows), self.class_prior_)


def _can_cross_fit(groups: NDArray[np.int64], labels: NDArray[np.intp]) -> bool:
    """A group that is most of its class is scored by a nearly empty model, which no new sequence ever is."""
    _, pair_of_row, sizes = np.unique(groups * (labels.max() + 1) + labels, return_inverse=True, return_counts=True)
    return bool(np.mean(2 * sizes[pair_of_row] > np.bincount(labels)[labels]) < 0.1)
