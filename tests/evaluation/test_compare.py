import os
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from numpy.testing import assert_allclose
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer, recall_score
from sklearn.model_selection import GridSearchCV, GroupKFold, LeaveOneGroupOut, StratifiedKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import LinearSVC

from sklearn_entropy import (
    CropEnsembleClassifier,
    KmerVectorizer,
    RatioCropAugmenter,
    RenyiKmerFeaturizer,
    ShannonKmerFeaturizer,
    compare,
)
from sklearn_entropy.datasets import fetch_dataset, make_coding_sequences
from sklearn_entropy.encoding.alphabets import DNA
from sklearn_entropy.evaluation.similarity import similarity_groups
from tests.support import random_text, reverse_complement

DATA = make_coding_sequences(60, min_length=40, max_length=120)
X, Y = DATA.sequence.tolist(), DATA.label.tolist()


class Spy(TransformerMixin, BaseEstimator):
    """Records the rows of every fit, and of the transform that follows it."""

    calls = []

    def __init__(self, q=1):
        self.q = q

    def fit_transform(self, X, y):
        self.train_ = list(X)
        return np.array([[len(row)] for row in X])

    def fit(self, X, y):
        raise AssertionError("supervised features need fit_transform")

    def transform(self, X):
        Spy.calls.append((self.train_, list(X)))
        return np.array([[len(row)] for row in X])


def spy_on(rows, labels, **options):
    Spy.calls.clear()
    compare(rows, labels, Spy(), ["gaussian_nb", LogisticRegression()], controls=False, **options)
    return list(Spy.calls)


@pytest.mark.parametrize(("labels", "positive"), [(Y, "coding"), (Y, None), (list("abc") * 20, None)])
def test_scores_equal_cross_validate(labels, positive):
    cv = StratifiedKFold(4, shuffle=True, random_state=0)
    row = compare(X, labels, "shannon", "gaussian_nb", cv, pos_label=positive, controls=False).iloc[0]
    options = {"pos_label": positive} if positive else {"average": "macro"}
    scoring = {"accuracy": "accuracy", "balanced_accuracy": "balanced_accuracy", "mcc": "matthews_corrcoef"}
    scoring |= {
        "auc": "roc_auc_ovr",
        "recall": make_scorer(recall_score, **options),
        "f1": make_scorer(f1_score, **options),
    }
    oracle = cross_validate(
        make_pipeline(ShannonKmerFeaturizer(), MinMaxScaler(), GaussianNB()), X, labels, cv=cv, scoring=scoring
    )
    for metric in scoring:
        assert_allclose(row[f"{metric}_folds"], oracle[f"test_{metric}"], atol=0.02 if metric == "auc" else 1e-12)
    half = scipy.stats.t.ppf(0.975, 3) * oracle["test_accuracy"].std(ddof=1) * (1 / 4 + 1 / 3) ** 0.5
    assert row.accuracy_low == pytest.approx(max(row.accuracy - half, 0))


@pytest.mark.parametrize("cv", [3, "holdout", StratifiedKFold(3, shuffle=True, random_state=0), GroupKFold(3)])
def test_copies_never_cross_a_split(cv):
    rows = X + [row.lower() for row in X[:30]]
    calls = spy_on(rows, Y + Y[:30], cv=cv)
    assert len(calls) == (1 if cv == "holdout" else 3)  # once a fold, for both classifiers
    for train, test in calls:
        assert not {row.upper() for row in train} & {row.upper() for row in test}
    assert len(calls[0][1]) / len(rows) == pytest.approx(0.3, abs=0.06)


def test_plain_splits_own_groups_and_repeats():
    assert any(set(train) & set(test) for train, test in spy_on(X * 2, Y * 2, groups=None))
    calls = spy_on(X, Y, cv=3, n_repeats=2, groups=np.arange(60) // 6)
    assert len({tuple(test) for _, test in calls}) == 6
    for train, test in calls:
        assert not {X.index(row) // 6 for row in train} & {X.index(row) // 6 for row in test}


def test_reverse_complements_are_copies_and_repeats_are_new_splits():
    for train, test in spy_on(X + list(map(reverse_complement, X)), Y * 2):
        assert not set(train) & set(map(reverse_complement, test))
    groups = np.repeat(np.arange(12), [1, 2, 3, 4, 8, 12] * 2)
    tests = [tuple(test) for _, test in spy_on(X, sorted(Y), cv=3, n_repeats=10, groups=groups)]
    assert len(set(tests)) == len(tests) > 15


def test_folds_of_one_class_are_pooled():
    labels, groups = ["a"] * 45 + ["b"] * 15, np.arange(60) // 5
    majority = compare(X, labels, "shannon", "gaussian_nb", LeaveOneGroupOut(), groups=groups, pos_label="a").iloc[-1]
    assert_allclose(majority[["accuracy", "balanced_accuracy", "f1", "mcc"]].tolist(), [0.75, 0.5, 6 / 7, 0])
    assert np.isnan(majority.f1_low)


def test_classifiers_see_the_real_labels():
    weighted = LogisticRegression(class_weight={1: 1e4})
    assert compare(X, [1, 2] * 30, "composition", weighted, pos_label=1, controls=False).recall[0] == 1


def test_near_copies():
    first, other = random_text(3000), random_text(3000, seed=1)
    mutated = "".join("A" if i % 100 == 0 else letter for i, letter in enumerate(first))
    rows = [first, other, mutated, reverse_complement(first[500:1500]), "ACG", other[:600] + random_text(2400, seed=2)]
    assert similarity_groups(rows, DNA, 0.5).tolist() == [0, 1, 0, 0, 2, 3]
    for train, test in spy_on(X + [row + "A" for row in X], Y * 2, groups="similarity"):
        assert not {row[:40] for row in train} & {row[:40] for row in test}


def test_most_viral_genomes_have_a_near_copy(data_home):
    groups = pd.Series(similarity_groups(fetch_dataset("viral").sequence.tolist(), DNA, 0.5))
    assert groups.duplicated(keep=False).mean() == pytest.approx(0.95, abs=0.02)


def test_the_search_stays_inside_each_training_fold():
    calls = spy_on(X, Y, cv=2, param_grid={"q": [1, 2]})
    assert len(calls) == 2 * (2 * 3 + 1)
    for fold in (calls[:7], calls[7:]):
        assert all(set(train + test) == set(fold[-1][0]) for train, test in fold[:-1])


def test_the_search_reaches_only_features_that_have_the_parameter():
    data, grid = make_coding_sequences(40), {"k_max": [1, 4], "T": [12], "n": [3]}
    results = compare(data.sequence, data.label, ["renyi", "rank_ratio"], "gaussian_nb", 2, param_grid=grid)
    assert [params[0] for params in results.params[:2]] == [{"k_max": 4}, {"T": 12, "n": 3}]
    assert results.params[3] == [{}, {}]  # a control stays as it is
    with pytest.raises(ValueError, match="none of the features"):
        compare(X, Y, "shannon", param_grid={"q": [1]})


def test_controls_constant_features_and_empty_records():
    rows = [row[:40] for row in X[:-1]] + ["N" * 40]
    results = compare(rows, DATA.label, ["svd", KmerVectorizer()], ["gaussian_nb", LinearSVC()], 3).set_index(
        "features"
    )
    assert results.index[results.control].unique().tolist() == ["length", "composition", "none"]
    assert results.loc["length", ["accuracy", "auc", "mcc"]].to_numpy().tolist() == [[0.5, 0.5, 0]] * 2
    assert results.auc.notna().all()
    assert results.attrs["pos_label"] == "coding"


def test_classifiers_of_raw_sequences_run_once():
    search = GridSearchCV(make_pipeline(RenyiKmerFeaturizer(), GaussianNB()), {"renyikmerfeaturizer__q": [1, 2]}, cv=2)
    results = compare(X, Y, classifiers={"mine": search}, cv=2, controls=False)
    assert results[["features", "classifier"]].to_numpy().tolist() == [["sequences", "mine"]]


def test_the_search_reaches_the_crops_of_an_ensemble():
    model = CropEnsembleClassifier(RatioCropAugmenter(30), make_pipeline(ShannonKmerFeaturizer(2), GaussianNB()), 2)
    assert list(compare(X, Y, classifiers=model, cv=2, param_grid={"T": [10, 22]}).params[0][0]) == ["augmenter__T"]


def test_jobs_do_not_change_the_result():
    one, two = (
        compare(X, Y, "renyi", ["bagging", "mlp"], 2, n_jobs=n, controls=False).drop(columns="fit_time") for n in (1, 2)
    )
    assert one.equals(two)


@pytest.mark.parametrize(
    ("features", "classifier", "module"),
    [("renyi", "catboost", "catboost"), ("renyi", "cnn", "skorch"), ("umap", "gaussian_nb", "umap")],
)
def test_extras_are_quiet_and_write_nothing(features, classifier, module, tmp_path, monkeypatch, capfd):
    pytest.importorskip(module)
    monkeypatch.chdir(tmp_path)
    capfd.readouterr()
    data = make_coding_sequences(60)
    assert compare(data.sequence, data.label, features, classifier, "holdout", controls=False).accuracy[0] > 0.7
    assert (capfd.readouterr().out, os.listdir()) == ("", [])


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "catboost", None)
    with pytest.raises(ImportError, match=r'pip install ".\[catboost\]"'):
        compare(X, Y, classifiers="catboost")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": ["rare"] * 2 + Y[2:]}, "'rare' is too small.*cv=2"),
        ({"features": "x"}, "tsallis"),
        ({"pos_label": "x"}, "positive"),
        ({"cv": "x"}, "holdout"),
        ({"groups": [1]}, "groups"),
    ],
)
def test_clear_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        compare(**{"X": X, "y": Y, **options})
