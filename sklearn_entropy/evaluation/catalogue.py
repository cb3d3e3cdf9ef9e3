"""The features and classifiers that ``compare`` knows by name."""

from collections.abc import Callable, Mapping
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import get_tags

from .._optional import require
from ..estimators.augmenters import RatioCropAugmenter
from ..estimators.classifier import EntropyClassifier
from ..estimators.ensemble import CropEnsembleClassifier
from ..estimators.entropy_rank import EntropyRankTransformer
from ..estimators.kmer_entropy import RenyiKmerFeaturizer, ShannonKmerFeaturizer, TsallisKmerFeaturizer
from ..estimators.kmer_vectorizer import KmerVectorizer
from ..estimators.length import LengthFeaturizer

Maker = Callable[[str], Any]  # from the alphabet
COMPONENTS = 24


def _reduced_kmers(alphabet: str, reducer: Any) -> Pipeline:
    kmers = KmerVectorizer(1, 5 if alphabet == "dna" else 2)
    return make_pipeline(kmers, SimpleImputer(strategy="constant", keep_empty_features=True), reducer)


class Unsupervised(TransformerMixin, BaseEstimator):
    """Keeps the labels from a transformer. Given them, UMAP fits the training rows and little else."""

    def __init__(self, transformer: Any) -> None:
        self.transformer = transformer

    def fit(self, X: Any, y: Any = None) -> Self:
        self.transformer_ = clone(self.transformer).fit(X)
        return self

    def transform(self, X: Any) -> Any:
        return self.transformer_.transform(X)


def _umap(alphabet: str) -> Pipeline:
    # A spectral start fails on fewer sequences than components.
    umap = require("umap", "umap").UMAP(n_components=COMPONENTS, init="random", n_jobs=1)
    return _reduced_kmers(alphabet, Unsupervised(umap))


def _catboost(alphabet: str) -> Any:
    settings = {"logging_level": "Silent", "allow_writing_files": False, "thread_count": 1, "random_state": 0}
    return require("catboost", "catboost").CatBoostClassifier(iterations=100, **settings)


def _cnn(alphabet: str) -> CropEnsembleClassifier:
    from ..cnn import SequenceCNNClassifier

    return CropEnsembleClassifier(RatioCropAugmenter(), SequenceCNNClassifier())


FEATURES: dict[str, Maker] = {
    "tsallis": lambda _: TsallisKmerFeaturizer(),
    "renyi": lambda _: RenyiKmerFeaturizer(),
    "shannon": lambda _: ShannonKmerFeaturizer(),
    "rank_ratio": lambda _: EntropyRankTransformer(),
    "svd": lambda alphabet: _reduced_kmers(alphabet, TruncatedSVD(COMPONENTS)),
    "umap": _umap,
    "length": lambda _: LengthFeaturizer(),
    "composition": lambda _: KmerVectorizer(1, 1, sparse=False),
}
CLASSIFIERS: dict[str, Maker] = {
    "gaussian_nb": lambda _: GaussianNB(),
    "random_forest": lambda _: RandomForestClassifier(),
    "bagging": lambda _: BaggingClassifier(),
    "mlp": lambda _: MLPClassifier(max_iter=3000),
    "catboost": _catboost,
    "cnn": _cnn,
    "entropy_classifier": lambda _: EntropyClassifier(),
}
DEFAULT_FEATURES = ("tsallis", "renyi", "shannon", "rank_ratio", "svd")
DEFAULT_CLASSIFIERS = ("gaussian_nb", "random_forest", "entropy_classifier")
CONTROLS = ("length", "composition")


def resolve(chosen: Any, known: Mapping[str, Maker], alphabet: str, seed: int) -> dict[Any, Any]:
    """Turn a name, an estimator, or a list or dict of those into named, seeded clones."""
    if not isinstance(chosen, Mapping):
        listed, chosen = [chosen] if isinstance(chosen, str) or hasattr(chosen, "fit") else chosen, {}
        for item in listed:
            name = item if isinstance(item, str) else " ".join(repr(item).split())
            chosen[name if name not in chosen else f"{name} ({len(chosen) + 1})"] = item
    return {name: _build(item, known, alphabet, seed) for name, item in chosen.items()}


def _build(item: Any, known: Mapping[str, Maker], alphabet: str, seed: int) -> Any:
    if isinstance(item, str) and item not in known:
        raise ValueError(f"{item!r} is not one of: {', '.join(known)}.")
    estimator = known[item](alphabet) if isinstance(item, str) else clone(item)
    for path, value in estimator.get_params().items():
        name = path.rpartition("__")[2]
        if name == "random_state" and (value is None or isinstance(item, str)):
            estimator.set_params(**{path: seed})
        elif name == "alphabet" and value == "auto":  # a small fold must not settle on another alphabet
            estimator.set_params(**{path: alphabet})
    return estimator


def takes_sequences(estimator: Any) -> bool:
    """Whether a classifier starts from raw sequences, perhaps inside a Pipeline, a union or a search."""
    for holder in ("steps", "transformer_list", "estimators"):
        if parts := getattr(estimator, holder, None):
            return takes_sequences(parts[0][1])
    tags = get_tags(estimator).input_tags if hasattr(estimator, "__sklearn_tags__") else None
    if tags is not None and tags.string and not tags.two_d_array:
        return True
    return getattr(estimator, "estimator", None) is not None and takes_sequences(estimator.estimator)
