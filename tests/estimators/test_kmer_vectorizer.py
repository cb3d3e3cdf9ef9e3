from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_entropy import KmerVectorizer
from tests.support import AMINO_ACIDS, kmer_counts, random_text


def check(train, rows, ks, letters, canonical=False):
    vectorizer = KmerVectorizer(ks[0], ks[-1], canonical=canonical, alphabet="dna" if letters == "ACGT" else "protein")
    matrix, names = vectorizer.fit(train).transform(rows), vectorizer.get_feature_names_out()
    assert names.tolist() == sorted(names, key=lambda name: (len(name), name))
    assert matrix.has_canonical_format
    for row, found in zip(rows, matrix, strict=True):
        expected = {}
        for k in ks:
            counts = kmer_counts(row, k, letters, canonical)
            seen = {word for each in train for word in kmer_counts(each, k, letters, canonical)}
            expected |= {
                word: n / counts.total() for word, n in counts.items() if len(letters) ** k <= 8000 or word in seen
            }
        assert dict(zip(names[found.indices], found.data, strict=True)) == pytest.approx(expected)


@given(
    st.text("ACGTACGTN", max_size=200),
    st.text("ACGT", min_size=1, max_size=300),
    st.sampled_from([1, 2, 5, 9, 29]),
    st.booleans(),
)
def test_dna_agrees_with_counter(first, second, k_min, canonical):
    train = ["A" + first, second[:100] + "ACGT" * 9]
    check(train, [*train, second], range(k_min, k_min + 3), "ACGT", canonical)


@given(st.text(AMINO_ACIDS + "X", max_size=100), st.sampled_from([1, 3, 12]))
def test_protein_agrees_with_counter(sequence, k_min):
    check([sequence + "MKV" * 9], [sequence + "MKV" * 9, "W" + sequence[::-1]], range(k_min, k_min + 3), AMINO_ACIDS)


def test_long_rows_with_unseen_kmers():
    check([random_text(9000)], [random_text(40_000, seed=1)], range(6, 9), "ACGT")


def test_short_kmers_always_have_their_columns():
    assert KmerVectorizer(2, 2).fit(["AA"]).get_feature_names_out().tolist() == list(
        map("".join, product("ACGT", repeat=2))
    )
    assert KmerVectorizer(1, 4, canonical=True).fit_transform(["AA"]).shape == (1, 2 + 10 + 32 + 136)


def test_a_record_without_letters_is_nan_and_a_short_one_zero():
    values = KmerVectorizer(2, 3).fit_transform(["NN", "A", "", "ACG"]).toarray()
    assert np.isnan(values).all(axis=1).tolist() == [True, False, True, False]
    assert values[[1, 3]].sum(axis=1).tolist() == [0, 2]


@pytest.mark.parametrize("ks", [(3, 2), (1, 32)])
def test_bad_ranges(ks):
    with pytest.raises(ValueError, match="k_max"):
        KmerVectorizer(*ks).fit(["ACGT"])
