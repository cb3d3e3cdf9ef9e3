"""The scikit-learn contract, for every public estimator."""

import copy
import importlib.util
import inspect
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MaxAbsScaler
from sklearn.utils import get_tags

import sklearn_entropy
from sklearn_entropy import ShannonKmerFeaturizer
from sklearn_entropy.datasets import make_coding_sequences
from sklearn_entropy.encoding import encoder
from sklearn_entropy.estimators import base
from tests.support import AMINO_ACIDS, random_text

DATA = make_coding_sequences(24, min_length=80, max_length=400).set_axis(range(100, 124))
X, Y = DATA.sequence.tolist(), DATA.label.tolist()


def public_estimators():
    modules = [sklearn_entropy]
    if importlib.util.find_spec("skorch"):
        modules.append(importlib.import_module("sklearn_entropy.cnn"))
    found = [getattr(module, name) for module in modules for name in module.__all__]
    return [cls for cls in found if inspect.isclass(cls) and issubclass(cls, BaseEstimator)]


def build(cls):
    """An instance with its defaults, but seeded and quick."""
    if cls.__name__ == "CropEnsembleClassifier":
        model = make_pipeline(ShannonKmerFeaturizer(3), SimpleImputer(), LogisticRegression())
        return cls(sklearn_entropy.RandomCropAugmenter(50, random_state=0), model, n_crops=3)
    wanted = {"random_state": 0, "target_len": 50, "max_epochs": 2, "n_estimators": 20}
    return cls(**{name: value for name, value in wanted.items() if name in cls().get_params()})


ESTIMATORS = public_estimators()
every_estimator = pytest.mark.parametrize("cls", ESTIMATORS)
every_transformer = pytest.mark.parametrize("cls", [cls for cls in ESTIMATORS if hasattr(cls, "transform")])
every_classifier = pytest.mark.parametrize("cls", [cls for cls in ESTIMATORS if hasattr(cls, "predict")])


def output(estimator, sequences):
    result = (estimator.predict_proba if is_classifier(estimator) else estimator.transform)(sequences)
    return result.toarray() if scipy.sparse.issparse(result) else np.asarray(result)


def assert_same(estimator, first, second):
    if is_classifier(estimator):  # BLAS may round differently for another shape
        assert_allclose(first, second, atol=1e-9)
    else:
        assert_array_equal(first, second)


def as_features(estimator):
    """Crops need a featurizer behind them."""
    return make_pipeline(estimator, ShannonKmerFeaturizer(3)) if hasattr(estimator, "augment") else estimator


def test_the_search_finds_estimators():
    assert ShannonKmerFeaturizer in ESTIMATORS


@every_estimator
def test_init_only_stores_documented_parameters(cls):
    names = list(inspect.signature(cls).parameters)
    values = {name: object() for name in names}
    assert vars(cls(**values)) == values
    assert build(cls).set_params(**values).get_params(deep=False) == values
    described = [
        part.strip() for line in cls.__doc__.splitlines() if " : " in line for part in line.split(" : ")[0].split(",")
    ]
    assert set(names) <= set(described)


@every_estimator
def test_every_parameter_is_validated_in_fit(cls):
    for name in build(cls).get_params(deep=False):
        with pytest.raises(ValueError, match=name):
            build(cls).set_params(**{name: object()}).fit(X, Y)


@every_estimator
def test_fit_changes_neither_parameters_nor_input(cls):
    estimator = build(cls)
    before, rows = repr(estimator), np.array([row.lower() for row in X], dtype=object)
    original = copy.deepcopy(rows)
    assert estimator.fit(rows, Y) is estimator
    output(estimator, rows)
    assert repr(estimator) == before
    assert_array_equal(rows, original)


@every_estimator
def test_unfitted_use_is_refused(cls):
    with pytest.raises(NotFittedError):
        output(clone(build(cls).fit(X, Y)), X)


@every_estimator
def test_clone_refit_and_pickle_give_the_same_output(cls):
    estimator = build(cls).fit(X, Y)
    expected = output(estimator, X)
    assert_same(estimator, output(pickle.loads(pickle.dumps(estimator)), X), expected)
    other = clone(estimator).fit([random_text(90, AMINO_ACIDS, seed) for seed in range(24)], Y)
    assert other.alphabet_ == "protein"
    assert_same(estimator, output(other.fit(X, Y), X), expected)


@every_estimator
def test_tags(cls):
    tags = get_tags(build(cls))
    assert tags.input_tags.string
    assert not tags.input_tags.two_d_array
    assert (tags.transformer_tags is not None) == hasattr(cls, "transform")
    assert (tags.estimator_type == "classifier") == hasattr(cls, "predict")


@every_estimator
def test_rows_are_independent_of_order_batches_and_jobs(cls, monkeypatch):
    estimator = build(cls).fit(X, Y)
    rows = [*X[:8], "", "NNNN", "ACGTA", "ACGTN" * 40, random_text(5000)]
    together = output(estimator, rows)
    assert_same(estimator, np.concatenate([output(estimator, [row]) for row in rows]), together)
    monkeypatch.setattr(base, "split", partial(encoder.split, characters=500))
    if "n_jobs" in estimator.get_params():
        estimator.set_params(n_jobs=2)
    assert_same(estimator, output(estimator, rows[::-1])[::-1], together)


@every_estimator
def test_input_rules_apply(cls):
    estimator = build(cls).fit(X, Y)
    dressed = [f"{row[:9].lower()}-- {row[9:].replace('T', 'U')}*" for row in X]
    assert_same(estimator, output(estimator, dressed), output(estimator, X))
    with pytest.raises(ValueError, match="row 1 has '!' at position 2"):
        output(estimator, [X[0], "AC!"])
    with pytest.raises(ValueError, match="single string"):
        output(estimator, X[0])
    assert len(output(estimator, [])) == 0


@every_estimator
def test_two_threads_share_one_estimator(cls):
    estimator = build(cls).fit(X, Y)
    with ThreadPoolExecutor(2) as pool:
        for result in pool.map(partial(output, estimator), [X] * 6):
            assert_same(estimator, result, output(estimator, X))


@every_estimator
def test_grid_search_in_two_processes(cls):
    estimator = build(cls)
    model = (
        estimator
        if is_classifier(estimator)
        else make_pipeline(as_features(estimator), MaxAbsScaler(), LogisticRegression())
    )
    grid = {next(name for name in model.get_params() if name.endswith("ambiguous")): ["skip", "raise"]}
    scores = [
        GridSearchCV(model, grid, cv=2, n_jobs=n_jobs, error_score="raise")
        .fit(DATA.sequence, Y)
        .cv_results_["mean_test_score"]
        for n_jobs in (1, 2)
    ]
    assert_allclose(*scores)


@every_transformer
def test_names_and_set_output(cls):
    with pytest.raises(NotFittedError):
        build(cls).get_feature_names_out()
    estimator = build(cls).set_params(**({"sparse": False} if "sparse" in cls().get_params() else {})).fit(X, Y)
    plain, names = output(estimator, X).reshape(len(X), -1), estimator.get_feature_names_out().tolist()
    assert len(set(names)) == plain.shape[1]
    for rows in (DATA.sequence, DATA[["sequence"]]):
        frame = estimator.set_output(transform="pandas").transform(rows)
        assert frame.index.equals(DATA.index)
        assert frame.columns.tolist() == names
        assert_array_equal(frame, plain)
        assert clone(estimator).fit_transform(rows, Y).index.equals(DATA.index)
    frame = estimator.set_output(transform="polars").transform(pl.DataFrame({"sequence": X}))
    assert frame.columns == names
    assert_array_equal(frame.to_numpy(), plain)


@every_transformer
def test_feature_union_and_column_transformer(cls):
    def dense(matrix):
        return matrix.toarray() if scipy.sparse.issparse(matrix) else matrix

    estimator = as_features(build(cls))
    alone = dense(clone(estimator).fit_transform(X, Y))
    union = make_union(estimator, ShannonKmerFeaturizer(2))
    assert_array_equal(dense(union.fit_transform(X, Y))[:, :-2], alone)
    assert len(union.get_feature_names_out()) == alone.shape[1] + 2
    for column in ("sequence", ["sequence"]):
        assert_array_equal(dense(make_column_transformer((estimator, column)).fit_transform(DATA, Y)), alone)


@every_classifier
@pytest.mark.parametrize("labels", [Y, [7, -1, 3] * 8, pd.Series([True, False] * 12)])
def test_classifiers_take_any_labels(cls, labels):
    classifier = build(cls).fit(X, labels)
    probabilities = classifier.predict_proba(X)
    assert classifier.classes_.tolist() == sorted(set(labels))
    assert_allclose(probabilities.sum(axis=1), 1, atol=1e-6)
    assert_array_equal(classifier.predict(X), classifier.classes_[probabilities.argmax(axis=1)])


@every_classifier
@pytest.mark.parametrize(
    ("labels", "message"), [(Y[1:], "inconsistent"), (["a"] * 24, "one class"), ([None, *Y[1:]], "row 0")]
)
def test_bad_labels_are_explained(cls, labels, message):
    with pytest.raises(ValueError, match=message):
        build(cls).fit(X, labels)
