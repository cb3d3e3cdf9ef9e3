"""Cross-entropies, mutual information and scale="random"."""

import math
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score, roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline, make_union

from sklearn_entropy import (
    CropEnsembleClassifier,
    CrossEntropyFeaturizer,
    MutualInformationFeaturizer,
    RandomCropAugmenter,
    RenyiKmerFeaturizer,
    ShannonKmerFeaturizer,
    TsallisKmerFeaturizer,
)
from tests.support import AMINO_ACIDS, entropy, kmer_counts, random_text, reverse_complement

SLOTS = {
    "markov": lambda i, length: 0,
    "gap1_order": lambda i, length: 0,
    "codon": lambda i, length: i % 3,
    "start": lambda i, length: i if i < 4 else None,
    "end": lambda i, length: length - 1 - i if length - i <= 4 else None,
}


def literal_cost(query, train, labels, label, family, order):
    def events(sequence):
        stride = 2 if family.startswith("gap") else 1
        for i, letter in enumerate(sequence):
            if letter != "N" and (slot := SLOTS[family](i, len(sequence))) is not None:
                history = sequence[i::-stride][1 : order + 1].split("N")[0]
                yield slot, [history[:k] for k in range(len(history) + 1)], letter

    counts, pooled = Counter(), Counter()
    for sequence, owner in zip(train, labels, strict=True):
        for slot, contexts, letter in events(sequence):
            pooled[letter] += 1
            counts.update((owner, slot, context, key) for context in contexts for key in (letter, "any"))
    costs = []
    for slot, contexts, letter in events(query):
        chance = (pooled[letter] + 1) / (pooled.total() + 4)
        for context in contexts:
            chance = (counts[label, slot, context, letter] + 2 * chance) / (counts[label, slot, context, "any"] + 2)
        costs.append(-math.log2(chance))
    return np.mean(costs) if costs else np.nan


@given(st.lists(st.text("ACGTACN", max_size=25), min_size=3, max_size=3), st.text("ACGTACN", max_size=25))
def test_cross_entropy_against_a_literal_model(train, query):
    train, labels = [*train, "ACGT" * 150], list("abab")
    featurizer = CrossEntropyFeaturizer(3, n_positions=4, codon_order=1, max_gap=1, smoothing=0.5).fit(train, labels)
    for row in (query, train[-1]):
        for name, value in zip(featurizer.get_feature_names_out(), featurizer.transform([row])[0], strict=True):
            assert_allclose(value, literal_cost(row, train, labels, name[-1], name[:-3], int(name[-3])))


def test_equal_lengths_are_covered_whole():
    rows = [random_text(79, seed=i) + "AC"[i % 2] + random_text(40, seed=100 + i) for i in range(60)]
    featurizer = CrossEntropyFeaturizer().fit(rows, np.arange(60) % 2)
    assert featurizer.n_positions_ == 120
    column = featurizer.get_feature_names_out().tolist().index("start0_0")
    fitting, other = featurizer.transform([rows[0], rows[0][:79] + "C" + rows[0][80:]])[:, column]
    assert fitting < other - 2 / 120


def test_a_training_row_is_scored_without_its_fold_its_copies_and_its_group():
    rows, labels = [random_text(60, seed=i) for i in range(8)], np.arange(9) % 2
    rows.append(rows[0].lower())
    crossed = CrossEntropyFeaturizer(cv=100).fit_transform(rows, labels, groups=[0, 1, 2, 3, 4, 5, 6, 7, 1])
    assert_array_equal(crossed[:2], CrossEntropyFeaturizer().fit(rows[2:8], labels[2:8]).transform(rows[:2]))


@pytest.mark.parametrize("letters", ["ACGT", AMINO_ACIDS])
def test_shuffled_labels_give_useless_features_even_on_training_rows(letters):
    rows = [random_text(80 + i % 9, letters, i) for i in range(300)] * 2
    labels, source = np.tile(np.random.default_rng(0).permutation(300) % 2, 2), np.tile(np.arange(300), 2)
    featurizer = CrossEntropyFeaturizer(center=True, random_state=0)
    crossed, leaky = featurizer.fit_transform(rows, labels), featurizer.transform(rows)
    assert max(abs(roc_auc_score(labels, column) - 0.5) for column in crossed.T) < 0.15
    assert max(roc_auc_score(labels, column) for column in leaky.T) > 0.99
    assert (
        cross_val_score(ExtraTreesClassifier(random_state=0), crossed, labels, groups=source, cv=GroupKFold()).mean()
        < 0.6
    )


def test_the_crop_ensemble_keeps_overlapping_crops_together():
    class Probe(LogisticRegression):
        def fit(self, X, y):
            self.best_auc_ = max(roc_auc_score(y, column) for column in X.T)
            return super().fit(X, y)

    rows, labels = [random_text(120, seed=i) for i in range(100)], np.arange(100) % 2
    model = make_pipeline(
        make_union(ShannonKmerFeaturizer(2), CrossEntropyFeaturizer(center=True, random_state=0)), Probe()
    )
    crops = RandomCropAugmenter(100, offset_ratio=0.5, random_state=0)
    assert CropEnsembleClassifier(crops, model, 8).fit(rows, labels).estimator_[-1].best_auc_ < 0.75
    assert model.fit(*crops.augment(rows, labels, 8)[:2])[-1].best_auc_ > 0.99


@given(st.text("ACGTACGTN", min_size=1, max_size=100), st.integers(1, 20))
def test_plain_mutual_information_against_scikit_learn(sequence, lag):
    pairs = [pair for pair in zip(sequence, sequence[lag:], strict=False) if "N" not in pair]
    expected = (
        mutual_info_score(*zip(*pairs, strict=True)) / math.log(2) if pairs else 0 if sequence.strip("N") else np.nan
    )
    assert_allclose(MutualInformationFeaturizer([lag], corrected=False).fit_transform([sequence]), expected, atol=1e-12)


def test_the_correction_is_the_mean_over_all_pairings():
    sequence = "AACAGCAC"

    def information(firsts, seconds):
        return sum(
            sign * entropy(Counter(items).values())
            for sign, items in [(1, firsts), (1, seconds), (-1, zip(firsts, seconds, strict=True))]
        )

    chance = np.mean([information(sequence[:-1], seconds) for seconds in permutations(sequence[1:])])
    assert MutualInformationFeaturizer(1).fit_transform([sequence])[0, 0] == pytest.approx(
        information(sequence[:-1], sequence[1:]) - chance
    )


@pytest.mark.parametrize(("letters", "length"), [("ACGT", 40), ("ACGT", 20_000), (AMINO_ACIDS, 100)])
def test_mutual_information_of_random_sequences_centres_on_zero(letters, length):
    values = MutualInformationFeaturizer(3).fit_transform([random_text(length, letters, seed) for seed in range(100)])
    assert (np.abs(values.mean(axis=0)) < 0.4 * values.std(axis=0)).all()


def test_mutual_information_shows_codons():
    firsts = random_text(5000, p=[0.3, 0.1, 0.5, 0.1])  # as in genes, the first place of a codon prefers purines
    coding = "".join(first + random_text(2, seed=i) for i, first in enumerate(firsts))
    by_phase = MutualInformationFeaturizer(range(6, 30)).fit_transform([coding]).reshape(-1, 3).mean(axis=0)
    assert by_phase[0] > 1.5 * by_phase[1:].max()


@pytest.mark.parametrize("length", [200, 2000, 20_000])
@pytest.mark.parametrize(
    ("featurizer", "letters", "p"),
    [
        (ShannonKmerFeaturizer(), "ACGT", None),
        (RenyiKmerFeaturizer(4, canonical=True), "ACGTN", [0.39, 0.1, 0.1, 0.4, 0.01]),
        (TsallisKmerFeaturizer(0.5), AMINO_ACIDS, None),
    ],
)
def test_scale_random_centres_on_zero(featurizer, letters, p, length):
    rows = [random_text(length, letters, seed, p) for seed in range(100)]
    values = featurizer.set_params(scale="random").fit_transform(rows)[:, 0 if p is None else 1 :]
    assert (np.abs(values.mean(axis=0)) <= 0.4 * values.std(axis=0) + 1e-3).all()  # the last term: rare repeats


def test_scale_random_subtracts_the_mean_over_shuffles_and_sees_structure():
    sequence, rng = "AAGACAG" * 30, np.random.default_rng(0)
    raw, scaled = (ShannonKmerFeaturizer(5, scale=scale).fit_transform([sequence])[0] for scale in ("raw", "random"))
    shuffles = ["".join(rng.permutation(list(sequence))) for _ in range(300)]
    assert_allclose(
        (raw - scaled)[1:],
        [np.mean([entropy(kmer_counts(s, k).values()) for s in shuffles]) for k in range(2, 6)],
        atol=0.04,
    )
    assert raw[0] - scaled[0] == pytest.approx(2 - 3 / (2 * 210 * math.log(2)), abs=0.005)
    assert_allclose(
        *ShannonKmerFeaturizer(scale="random", canonical=True).fit_transform([sequence, reverse_complement(sequence)]),
        atol=1e-12,
    )
