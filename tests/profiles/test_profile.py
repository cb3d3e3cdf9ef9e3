import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sklearn_entropy import EntropyRankTransformer, entropy_profile
from sklearn_entropy.estimators.kmer_entropy import KMER_ENTROPIES
from sklearn_entropy.profiles.windows import CHUNK_LETTERS
from tests.support import random_text

sequences = st.lists(st.text("ACGTACGTAAAN-", max_size=120) | st.just("CAG" * 40), min_size=1, max_size=4)


def cut(X, profile):
    return [X[row][start:end] for row, start, end in zip(profile.row, profile.start, profile.end, strict=True)]


@given(
    sequences,
    st.integers(6, 40),
    st.integers(1, 50),
    st.integers(1, 3),
    st.sampled_from(["log_ratio", "ratio", "entropy"]),
)
def test_rank_windows_equal_the_transformer(X, window, step, n, measure):
    profile = entropy_profile(X, window, step, measure, n=n)
    bare = [sequence.replace("-", "") for sequence in X]
    windows = [text[i : i + window] for text in bare for i in range(0, max(len(text) - window, 0) + 1, step)]
    assert [text.replace("-", "") for text in cut(X, profile)] == windows
    assert_allclose(profile.value, EntropyRankTransformer(window, n, output=measure).fit_transform(windows)[:, 0])


@given(
    sequences,
    st.integers(1, 80),
    st.integers(1, 50),
    st.sampled_from([1, 2, 5, 11, 13, 14, 27, 40]),
    st.sampled_from(["renyi", "tsallis"]),
    st.sampled_from([0, 0.5, 1, 1.01, 2, 29, 200]),
)
def test_kmer_windows_equal_the_featurizers(X, window, step, k, measure, q):
    profile = entropy_profile(X, window, step, measure, k=k, q=q)
    assert_allclose(profile.value, KMER_ENTROPIES[measure](q, k).fit_transform(cut(X, profile))[:, -1], 1e-9, 1e-9)


def test_running_sums_do_not_drift_across_repeats_or_chunks():
    X = [(random_text(3000) + "A" * 1000) * (CHUNK_LETTERS // 3000), "ACGT"]
    profile = entropy_profile(X, 500, 1, "renyi", k=4, q=20).iloc[::499]
    assert_allclose(profile.value, KMER_ENTROPIES["renyi"](20, 4).fit_transform(cut(X, profile))[:, -1], 1e-9, 1e-9)


def test_the_composition_null_is_calibrated_where_the_uniform_one_is_not():
    X = [random_text(400_000, p=[0.4, 0.1, 0.1, 0.4])]
    uniform, own = (
        entropy_profile(X, 98, measure="ratio", n=2, null=null).value for null in ("uniform", "composition")
    )
    assert np.mean(uniform < 1e-6) > 0.3
    assert 0.03 < np.mean(own < 0.05) < 0.07


@pytest.mark.parametrize(
    "bad", [{"window": 0}, {"step": 0}, {"measure": "x"}, {"null": "x"}, {"k": 3}, {"window": 20_000}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        entropy_profile(["ACGT"], **bad)
