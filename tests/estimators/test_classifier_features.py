"""The featurizers that only EntropyClassifier uses."""

import re

import numpy as np
import pytest
from Bio.Seq import Seq
from Bio.SeqUtils.ProtParamData import kd
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

from sklearn_entropy.encoding import encoder
from sklearn_entropy.estimators import base, neighbours
from sklearn_entropy.estimators.neighbours import NeighbourFeaturizer
from sklearn_entropy.estimators.nucleotides import NucleotideLayout
from sklearn_entropy.estimators.residues import ResidueLayout
from tests.support import AMINO_ACIDS, entropy, kmer_counts, random_text, reverse_complement


def named(featurizer, sequence):
    values = featurizer.fit_transform([sequence])[0]
    return dict(zip(featurizer.get_feature_names_out(), values, strict=True))


def overlaps(query, rows, labels, k, letters):
    def overlap(row):
        first, second = kmer_counts(query, k, letters), kmer_counts(row, k, letters)
        return sum((first[word] / first.total() * second[word] / second.total()) ** 0.5 for word in first & second)

    by_class = [sorted(overlap(row) for row, own in zip(rows, labels, strict=True) if own == c) for c in range(3)]
    values = np.array([[np.mean(each[-n:]) for each in by_class] for n in (1, 5)])
    return (values - values.mean(axis=1, keepdims=True)).ravel()


@pytest.mark.parametrize(("alphabet", "letters", "k"), [("dna", "ACGT", 8), ("protein", AMINO_ACIDS, 3)])
def test_neighbours_agree_with_brute_force_and_skip_copies_and_groups(alphabet, letters, k, monkeypatch):
    monkeypatch.setattr(base, "split", lambda rows: encoder.split(rows, 500))
    rows = [random_text(5 + 9 * i, letters[:3], i) for i in range(20)]
    rows += [rows[10].lower(), "X" if alphabet == "protein" else "N"]
    labels, groups = [0, 1] * 8 + [2] * 4 + [1, 0], [*range(17), 3, 18, 19, 20, 21]
    featurizer = NeighbourFeaturizer(alphabet=alphabet)
    values, upper = featurizer.fit_transform(rows, labels, groups), [row.upper() for row in rows]
    for i, query in enumerate(upper[:-1]):
        others = [(row, labels[j]) for j, row in enumerate(upper) if row != query and groups[j] != groups[i]]
        assert_allclose(values[i], overlaps(query, *zip(*others, strict=True), k, letters), atol=1e-12)
    assert np.isnan(values[-1]).all()
    assert_allclose(featurizer.transform([rows[9]])[0], overlaps(rows[9], upper, labels, k, letters), atol=1e-12)


@pytest.mark.parametrize("most", [10_000, 100])
def test_neighbours_are_useless_on_shuffled_labels_even_with_copies(most, monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_REFERENCES", most)
    rows, labels = [random_text(300, seed=i) for i in range(400)], np.arange(400) % 2
    rows, labels = rows + [reverse_complement(row) for row in rows] + rows, np.tile(labels, 3)
    featurizer = NeighbourFeaturizer(random_state=0)
    for column in featurizer.fit_transform(rows, labels).T:
        assert roc_auc_score(labels, column) == pytest.approx(0.5, abs=0.08)
    assert featurizer.reference_rows_.size == min(most, len(rows))


@given(st.text("ACGT", min_size=1, max_size=90) | st.text("TAG", min_size=1, max_size=90))
def test_nucleotide_layout_agrees_with_translation_and_counter(sequence):
    def longest(frame):
        bases = sequence[frame:]
        whole = len(bases) // 3 * 3
        marked = "".join(letter * 3 for letter in Seq(bases[:whole]).translate()) + bases[whole:]
        return max(map(len, re.split(r"\*+", marked))) + 3

    values, (_, second, first) = named(NucleotideLayout(alphabet="dna"), sequence), sorted(map(longest, range(3)))
    apart, merged = (entropy(kmer_counts(sequence, 5, canonical=c).values(), "shannon", 1) for c in (False, True))
    assert values["open_frame_share"] == pytest.approx(first / (len(sequence) + 3))
    assert values["open_frame_lead"] == pytest.approx(np.log(first / second))
    assert values["stems_k5"] == pytest.approx(apart - merged, abs=1e-12)


@given(st.text(AMINO_ACIDS, min_size=1, max_size=40))
def test_residue_layout_agrees_with_direct_sums(peptide):
    values, scale = named(ResidueLayout(alphabet="protein"), peptide), 10 * np.array([kd[c] for c in peptide])
    arms, width = (scale - scale.mean()) * np.exp(1j * np.radians(100) * np.arange(scale.size)), min(11, scale.size)
    expected = {
        "first_3_hydropathy": scale[:3].mean(),
        "last_15_hydropathy": scale[-15:].mean(),
        "last_third_hydropathy": scale[-max(scale.size // 3, 1) :].mean(),
        "whole_helix_moment_hydropathy": abs(arms.mean()),
        "highest_helix_moment_hydropathy": np.abs(np.convolve(arms, np.ones(width), "valid")).max() / width,
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected, abs=1e-9)


def test_a_class_of_one_group_is_left_out_of_the_neighbours():
    rows = [random_text(200, "ACG", seed) for seed in range(21)]
    labels, featurizer = [0, 1] * 10 + [2], NeighbourFeaturizer()
    for values in (featurizer.fit_transform(rows, labels), featurizer.transform(rows)):
        assert not values[:, [2, 5]].any()
        assert values[:, 0].any()
        assert_allclose(values[:, 0], -values[:, 1], atol=1e-12)


def test_one_long_sequence_does_not_crowd_out_the_references(monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_KMERS", 100_000)
    rows = [random_text(100, seed=seed) for seed in range(99)] + [random_text(1000) * 1000]
    assert NeighbourFeaturizer().fit(rows, [0, 1] * 50).reference_rows_.size == 100


def test_a_run_of_n_is_no_open_frame():
    stops, featurizer = "TAAC" * 51, NucleotideLayout(alphabet="dna")
    plain, gapped = (named(featurizer, stops + gap + stops)["open_frame_share"] for gap in ("", "N" * 900))
    assert gapped == pytest.approx(plain, abs=0.01)
    assert np.isnan([*named(featurizer, "N" * 50).values()]).all()
