import zlib
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline

from sklearn_entropy import (
    CenterCropAugmenter,
    CropEnsembleClassifier,
    EntropyCropAugmenter,
    KolmogorovCropAugmenter,
    RandomCropAugmenter,
    RatioCropAugmenter,
    ShannonKmerFeaturizer,
    entropy_rank_ratio,
)
from sklearn_entropy.datasets import make_repeat_expansions
from sklearn_entropy.encoding.alphabets import DNA
from sklearn_entropy.encoding.encoder import as_text, encode
from sklearn_entropy.kernels.sampling import draw_offsets, row_streams
from tests.support import entropy, random_text

LENGTH = 24
GUIDED = [RatioCropAugmenter, EntropyCropAugmenter, KolmogorovCropAugmenter]
sequences = st.builds(random_text, st.integers(LENGTH + 1, 150), st.sampled_from(["ACGT", "AAACG"]), st.integers(0, 99))
ratios = st.sampled_from([0, 0.1, 0.5, 1])
picks = st.sampled_from(["closest", "min", "max"])


def candidates(augmenter, sequence, n_draws):
    """The augmenter's own random offsets, then the paper's lines for the start and the penalty."""
    spare = len(sequence) - LENGTH
    max_offset = int(spare * augmenter.offset_ratio)
    streams = row_streams(*encode(as_text([sequence]), DNA), augmenter.seed_)
    for offset in draw_offsets(streams, np.array([max_offset]), n_draws)[0]:
        assert abs(offset) <= max_offset
        start = min(max(spare // 2 + offset, 0), spare)
        yield sequence[start : start + LENGTH], abs(offset) / max_offset if max_offset else 0


def complexity(cls, text):
    if cls is RatioCropAugmenter:
        return entropy_rank_ratio([text], 10, 2)[0]
    if cls is EntropyCropAugmenter:
        return entropy(Counter(text[i : i + 2] for i in range(0, len(text) - 1, 2)).values())
    return len(zlib.compress(bytes(map("ACGT".index, text)), 1)) / len(text)


def misfit(cls, pick, crop, sequence):
    value = complexity(cls, crop)
    return {"closest": abs(value - complexity(cls, sequence)), "min": value, "max": -value}[pick]


def build(cls, **parameters):
    wanted = {"T": 10, "n": 2, "random_state": 0, **parameters}
    return cls(LENGTH).set_params(**{name: value for name, value in wanted.items() if name in cls().get_params()})


@given(sequences, ratios)
def test_algorithm_1(sequence, offset_ratio):
    augmenter = build(RandomCropAugmenter, offset_ratio=offset_ratio).fit([sequence])
    assert augmenter.augment([sequence], n_crops=5)[0].tolist() == [
        crop for crop, _ in candidates(augmenter, sequence, 5)
    ]


@given(st.sampled_from(GUIDED), sequences, ratios, picks, st.sampled_from([0, 0.3]))
def test_algorithms_2_to_5(cls, sequence, offset_ratio, pick, beta):
    augmenter = build(cls, offset_ratio=offset_ratio, pick=pick, n_candidates=4, alpha=2, beta=beta).fit([sequence])
    drawn = list(candidates(augmenter, sequence, 8))
    crops = augmenter.augment([sequence], n_crops=2)[0]
    assert augmenter.transform([sequence])[0] == crops[0]
    for crop, contest in zip(crops, (drawn[:4], drawn[4:]), strict=True):
        weight = 0 if cls is KolmogorovCropAugmenter else beta
        scores = np.array([2 * misfit(cls, pick, window, sequence) + weight * penalty for window, penalty in contest])
        assert crop == contest[np.argmax(scores <= scores.min() + 1e-12)][0]  # the first of the best


@pytest.mark.parametrize("cls", GUIDED)
@pytest.mark.parametrize("pick", ["closest", "min", "max"])
def test_all_gives_the_best_distinct_starts(cls, pick):
    sequence = random_text(90)
    augmenter = build(cls, offset_ratio=1, n_candidates="all", pick=pick)
    crops, labels, source = augmenter.augment([sequence, random_text(26, seed=1), "ACG"], ["a", "b", "c"], 5)
    every = sorted(misfit(cls, pick, sequence[start : start + LENGTH], sequence) for start in range(67))
    assert_allclose([misfit(cls, pick, crop, sequence) for crop in crops[:5]], every[:5], atol=1e-12)
    assert len(set(crops)) == 9
    assert ("".join(labels), source.tolist()) == ("aaaaabbbc", [0] * 5 + [1] * 3 + [2])


def test_all_is_the_same_when_searched_in_pieces(monkeypatch):
    rows = [random_text(90 + i % 3, seed=i) for i in range(9)]
    augmenter = build(EntropyCropAugmenter, offset_ratio=0.5, n_candidates="all", beta=0.1)
    together = augmenter.augment(rows, n_crops=4)[0]
    monkeypatch.setattr("sklearn_entropy.estimators.crops.MOST_CANDIDATES", 7)
    assert augmenter.augment(rows, n_crops=4)[0].tolist() == together.tolist()


def test_draws_are_even_and_independent():
    sequence = random_text(LENGTH + 20)
    crops = build(RandomCropAugmenter, offset_ratio=0.5).augment([sequence], n_crops=21_000)[0]
    starts = np.array([sequence.index(crop) for crop in crops])
    assert_allclose(np.bincount(starts), np.full(21, 1000), atol=130)
    assert abs(np.corrcoef(starts[1:], starts[:-1])[0, 1]) < 0.03


@pytest.mark.parametrize("cls", GUIDED)
@pytest.mark.parametrize("pick", ["closest", "min", "max"])
@pytest.mark.parametrize("n_candidates", [200, "all"])
def test_ambiguous_windows_never_win(cls, pick, n_candidates):
    augmenter = build(cls, offset_ratio=0.5, pick=pick, n_candidates=n_candidates)
    crops = augmenter.fit_transform(["N" * 100 + random_text(60) + "AN" * 50, "N" * 99])
    assert [crop.count("N") for crop in crops] == [0, LENGTH]


@pytest.mark.parametrize("cls", [*GUIDED, RandomCropAugmenter, CenterCropAugmenter])
def test_short_sequences_come_back_whole(cls):
    rows = ["", "A", random_text(LENGTH)]
    assert build(cls).fit_transform(rows).tolist() == rows


def test_ensemble_averages_over_crops():
    data = make_repeat_expansions(12)
    model = make_pipeline(ShannonKmerFeaturizer(3), LogisticRegression())
    ensemble = CropEnsembleClassifier(build(RandomCropAugmenter), model, 3, n_votes=5).fit(data.sequence, data.label)
    crops = ensemble.augmenter_.augment(data.sequence, n_crops=5)[0]
    assert_allclose(
        ensemble.predict_proba(data.sequence), ensemble.estimator_.predict_proba(crops).reshape(12, 5, 2).mean(axis=1)
    )


def test_pick_min_separates_repeat_expansions_even_without_probabilities():
    train, test = make_repeat_expansions(16), make_repeat_expansions(60, random_state=1)
    crops = RatioCropAugmenter(98, n_candidates="all", offset_ratio=0.5, T=98, n=2, pick="min")
    ensemble = CropEnsembleClassifier(crops, make_pipeline(ShannonKmerFeaturizer(3), RidgeClassifier()))
    assert ensemble.fit(train.sequence, train.label).score(test.sequence, test.label) > 0.95
