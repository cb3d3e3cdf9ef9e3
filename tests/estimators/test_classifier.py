import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.metrics import recall_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.svm import SVC

from sklearn_entropy import EntropyClassifier
from sklearn_entropy.datasets import fetch_dataset, make_coding_sequences
from sklearn_entropy.estimators import classifier, learners
from tests.support import AMINO_ACIDS, random_text


def model(**parameters):
    return EntropyClassifier(n_estimators=50, random_state=0, **parameters)


def with_motif(labels, seed, letters="ACGT", length=60, motifs=("", "TATAATGC", "GGGCCCAA")):
    rows = [random_text(length, letters, seed * 10**5 + i) for i in range(len(labels))]
    return [
        (row[: length // 3] + motifs[label] + row[length // 3 :])[:length]
        for row, label in zip(rows, labels, strict=True)
    ]


def test_finds_a_positioned_motif_in_a_rare_class_and_names_it():
    labels = (np.arange(400) % 20 == 0).astype(int)
    fitted = model().fit(with_motif(labels, 0), labels)
    assert recall_score(labels, fitted.predict(with_motif(labels, 1)), average=None).min() >= 0.85
    assert fitted.feature_importances_.idxmax().startswith("cross_entropy__start")
    assert fitted.feature_importances_.sum() == pytest.approx(1)


def skewed(n_plain, n_rich, seed):
    shares = [[0.27, 0.23, 0.23, 0.27]] * n_plain + [[0.22, 0.28, 0.28, 0.22]] * n_rich
    return [random_text(200, seed=seed + i, p=p) for i, p in enumerate(shares)], [0] * n_plain + [1] * n_rich


def test_balanced_raises_the_recall_of_a_rare_class():
    X, y = skewed(200, 200, 1000)
    usual, balanced = (
        recall_score(y, model(class_weight=w).fit(*skewed(500, 15, 0)).predict(X)) for w in (None, "balanced")
    )
    assert 0.4 < usual < balanced - 0.1


def test_a_class_that_is_one_group():
    assert model().fit(*skewed(100, 100, 0), groups=np.r_[0:100, [100] * 100]).score(*skewed(200, 200, 1000)) > 0.85


def test_tiny_classes():
    labels = [0] * 20 + [1] * 3 + [2]
    rows = [
        random_text(200, seed=i, p=[None, [0.45, 0.05, 0.05, 0.45], [0.05, 0.45, 0.45, 0.05]][y])
        for i, y in enumerate(labels)
    ]
    assert model().fit(rows, labels).predict(rows).tolist() == labels
    assert model().fit(["AAAAT", "GGCGC"], ["a", "b"]).predict(["AAAAT", "GGCGC"]).tolist() == ["a", "b"]


def test_peptides_of_five_letters():
    labels = np.arange(100) % 2
    train, test = (with_motif(labels, seed, AMINO_ACIDS, 5, ("", "KR")) for seed in (0, 1))
    assert model().fit(train, labels).score(test, labels) > 0.9


def test_genomes_of_30_kb():
    data = make_coding_sequences(20, min_length=30_000, max_length=30_000)
    assert model().fit(data.sequence[:12], data.label[:12]).score(data.sequence[12:], data.label[12:]) == 1


def test_noise_scores_as_chance():
    assert cross_val_score(model(), [random_text(100, seed=i) for i in range(300)], np.arange(300) % 2).mean() < 0.6


def test_large_data_is_sampled_without_losing_a_class(monkeypatch):
    monkeypatch.setattr(learners, "SVM_ROWS", 60)
    monkeypatch.setattr(classifier, "TREE_ROWS", 100)
    labels = np.r_[np.arange(300) % 2, 2]
    fitted = model().fit(with_motif(labels, 0), labels)
    assert fitted.predict_proba(["ACGT"]).shape == (1, 3)
    assert fitted.score(with_motif(labels, 1), labels) > 0.95


def test_jobs_output_settings_pipeline_and_empty_records():
    labels = np.arange(30) % 3 // 2
    rows = with_motif(labels, 0)
    fitted = model().fit(rows, labels)
    with sklearn.config_context(transform_output="pandas"):
        assert_array_equal(model(n_jobs=2).fit(rows, labels).predict_proba(rows), fitted.predict_proba(rows))
    assert_allclose(clone(fitted.pipeline_).fit(rows, labels).predict_proba(rows), fitted.predict_proba(rows))
    assert_allclose(fitted.predict_proba(["NNN"]), [[2 / 3, 1 / 3]])


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_svm_margins_are_libsvms(n_classes):
    X, y = np.random.default_rng(0).normal(size=(300, 5)), np.arange(300) % n_classes
    svm = learners.SoftSVC(0).fit(X, y)
    reference, odds = SVC(C=2, decision_function_shape="ovo").fit(X, y), np.ones((300, n_classes))
    margins = learners.MARGIN_TO_LOGIT * reference.decision_function(X).reshape(300, -1) * (-1 if n_classes == 2 else 1)
    for margin, pair in zip(margins.T, zip(*np.triu_indices(n_classes, 1), strict=True), strict=True):
        odds[:, pair] += np.exp(np.outer(margin, [-1, 1]))
    assert_allclose(svm.predict_proba(X), 1 / odds / (1 / odds).sum(axis=1, keepdims=True), atol=1e-9)
    assert np.mean(svm.predict(X) == reference.predict(X)) > 0.9


def test_promoters(data_home):
    train, test = train_test_split(fetch_dataset("sigma70"), random_state=0)
    assert model().fit(train.sequence, train.label).score(test.sequence, test.label) > 0.86
