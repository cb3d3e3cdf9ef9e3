from itertools import combinations_with_replacement

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from skbio.diversity import alpha

from sklearn_entropy import RenyiKmerFeaturizer, ShannonKmerFeaturizer, TsallisKmerFeaturizer, read_sequences
from sklearn_entropy.kernels.spectrum.counting import LONG
from sklearn_entropy.kernels.spectrum.workspace import FEW
from tests.support import AMINO_ACIDS, entropy, kmer_counts, random_text, reverse_complement

CLASSES = {"tsallis": TsallisKmerFeaturizer, "renyi": RenyiKmerFeaturizer}
QS = [0, 0.5, 0.95, 1, 2, 2.3, 9.2, 31]


def repetitive(letters):
    piece = st.builds(lambda unit, copies: unit * copies, st.text(letters, max_size=12), st.integers(1, 40))
    return st.lists(st.text(letters, max_size=60) | piece, max_size=4).map("".join)


def expected(sequence, ks, kind, qs, letters="ACGT", canonical=False):
    if not kmer_counts(sequence, 1, letters):
        return np.full(len(qs) * len(ks), np.nan)
    counts = [kmer_counts(sequence, k, letters, canonical).values() for k in ks]
    return [entropy(each, kind, q) for q in qs for each in counts]


@given(
    st.lists(repetitive("ACGT") | repetitive("AT") | repetitive("ACGTACGTNRSW"), min_size=1, max_size=3),
    st.integers(1, 64),
    st.sampled_from(list(CLASSES)),
    st.booleans(),
    st.sampled_from(["skip", "keep"]),
)
def test_dna_agrees_with_counter(sequences, k_max, kind, canonical, ambiguous):
    featurizer = CLASSES[kind](QS, k_max, canonical=canonical, ambiguous=ambiguous, alphabet="dna")
    letters = "ACGT" if ambiguous == "skip" else "ACGTNRSW"
    oracle = [expected(sequence, range(1, k_max + 1), kind, QS, letters, canonical) for sequence in sequences]
    assert_allclose(featurizer.fit_transform(sequences), oracle, rtol=1e-11, atol=1e-12)


@given(repetitive(AMINO_ACIDS + "XB"), st.integers(1, 64), st.sampled_from(["skip", "keep"]))
def test_protein_agrees_with_counter(sequence, k_max, ambiguous):
    values = TsallisKmerFeaturizer(QS, k_max, alphabet="protein", ambiguous=ambiguous).fit_transform([sequence])
    letters = AMINO_ACIDS + ("XB" if ambiguous == "keep" else "")
    assert_allclose(values[0], expected(sequence, range(1, k_max + 1), "tsallis", QS, letters), 1e-11, 1e-12)


@pytest.mark.parametrize(("letters", "canonical"), [("ACGT", False), ("ACGT", True), (AMINO_ACIDS, False)])
def test_partitioned_long_sequence_agrees_with_counter(letters, canonical):
    unique = random_text(LONG, letters)
    gap = "N" if letters == "ACGT" else "X"
    sequence = unique + "AT" * 3000 + gap * 5000 + unique[:9000] + gap + "CAGGA" * 2000 + "A" * 4000 + gap + "ACG"
    ks = [1, 3, 4, 5, 8, 10, 11, 14, 40]
    values = RenyiKmerFeaturizer([0, 2.3], 40, canonical=canonical).fit_transform([sequence]).reshape(2, 40)
    assert_allclose(
        values[:, np.array(ks) - 1].ravel(),
        expected(sequence, ks, "renyi", [0, 2.3], letters, canonical),
        1e-11,
    )


@pytest.mark.parametrize("length", [FEW - 1, FEW, 3 * FEW])
@pytest.mark.parametrize("start", ["", "A" * FEW * 3, "CAGGA" * 5000, random_text(9000, "AT") * 2 + "N"], ids=len)
def test_lengths_around_the_change_of_cell_width_agree_with_counter(start, length):
    sequence, ks = (start + random_text(length))[:length], [1, 7, 8, 9, 10, 12, 17, 40]
    values = RenyiKmerFeaturizer([0, 2.3], 40).fit_transform([sequence]).reshape(2, 40)
    assert_allclose(values[:, np.array(ks) - 1].ravel(), expected(sequence, ks, "renyi", [0, 2.3]), 1e-11)


@pytest.mark.parametrize("q", [0.3, 1, 2.3, 7])
def test_agrees_with_scikit_bio(q):
    sequence = random_text(700, p=[0.4, 0.1, 0.2, 0.3])
    counts = [list(kmer_counts(sequence, k).values()) for k in range(1, 9)]
    assert_allclose(
        TsallisKmerFeaturizer(q, 8).fit_transform([sequence])[0], [alpha.tsallis(c, q) for c in counts], 1e-12
    )
    assert_allclose(
        RenyiKmerFeaturizer(q, 8).fit_transform([sequence])[0],
        [alpha.renyi(c, q, base=2) for c in counts],
        1e-12,
    )


@pytest.mark.parametrize("q", [1 - 1e-9, 1 + 1e-9, 0.874, 0.876, 1.126, 29.9, 30.1, 200, 1e6])
def test_agrees_with_high_precision_arithmetic(q):
    sequence = random_text(3000) + "CAG" * 30
    tsallis, renyi = (cls(q, 14).fit_transform([sequence])[0] for cls in CLASSES.values())
    with mpmath.workdps(60):
        for k in range(1, 15):
            counts = kmer_counts(sequence, k)
            power_sum = mpmath.fsum((mpmath.mpf(c) / (len(sequence) - k + 1)) ** q for c in counts.values())
            assert tsallis[k - 1] == pytest.approx(float((1 - power_sum) / (mpmath.mpf(q) - 1)), rel=1e-13)
            assert renyi[k - 1] == pytest.approx(float(mpmath.log(power_sum, 2) / (1 - mpmath.mpf(q))), rel=1e-13)


def test_limits_of_q():
    sequence = random_text(300)
    ks = range(1, 25)
    assert_allclose(ShannonKmerFeaturizer().fit_transform([sequence])[0], expected(sequence, ks, "shannon", [1]))
    assert_allclose(RenyiKmerFeaturizer(np.inf).fit_transform([sequence])[0], expected(sequence, ks, "renyi", [np.inf]))


def test_matches_the_authors_published_features(data_home):
    published = pd.read_csv(data_home / "reference/lncrna_tsallis_q2.3.csv")
    data = read_sequences(data_home / "lncrna/lncRNA.fasta").head(len(published))
    values = TsallisKmerFeaturizer(q=2.3, ambiguous="keep").fit_transform(data.sequence)
    assert data.id.tolist() == published.nameseq.tolist()
    assert_allclose(values, published.iloc[:, 1:-1], rtol=0, atol=1e-12)


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize(("k", "canonical", "n_words"), [(1, False, 4), (1, True, 2), (2, True, 10), (4, False, 256)])
def test_scale_max_divides_by_the_best_possible_counts(kind, k, canonical, n_words):
    sequence = "AACAGAATAACAA"[: 12 if n_words == 10 else 9]
    total = len(sequence) - k + 1
    assignments = combinations_with_replacement(range(min(n_words, total)), total)
    shapes = {tuple(sorted(map(each.count, set(each)))) for each in assignments}
    raw = entropy(kmer_counts(sequence, k, canonical=canonical).values(), kind, 2.3)
    scaled = CLASSES[kind](2.3, k, scale="max", canonical=canonical).fit_transform([sequence])[0, -1]
    assert scaled == pytest.approx(raw / max(entropy(shape, kind, 2.3) for shape in shapes))


@given(repetitive("ACGTN"))
def test_canonical_values_ignore_the_strand(sequence):
    values = RenyiKmerFeaturizer(canonical=True).fit_transform([sequence, reverse_complement(sequence)])
    assert_allclose(values[0], values[1], atol=1e-12)


def test_columns_are_ordered_by_q_then_k():
    featurizer = TsallisKmerFeaturizer([2.3, 1], 2).fit(["ACGGT"])
    assert featurizer.get_feature_names_out().tolist() == [
        "tsallis_q2.3_k1",
        "tsallis_q2.3_k2",
        "tsallis_q1_k1",
        "tsallis_q1_k2",
    ]
    singly = [TsallisKmerFeaturizer(q, 2).fit_transform(["ACGGT"]) for q in (2.3, 1)]
    assert_array_equal(featurizer.transform(["ACGGT"]), np.hstack(singly))


@pytest.mark.parametrize(
    "parameters",
    [{"q": -1}, {"q": np.nan}, {"q": np.inf}, {"q": []}, {"q": [2, 2]}, {"q": ["2"]}, {"k_max": 65}],
)
def test_bad_parameters_are_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        TsallisKmerFeaturizer(**parameters).fit(["ACGT"])


def test_proteins_have_no_reverse_complement():
    with pytest.raises(ValueError, match="protein"):
        TsallisKmerFeaturizer(canonical=True).fit(["MEKVLF"])
