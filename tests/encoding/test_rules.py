import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from numpy.testing import assert_array_equal

from sklearn_entropy import ShannonKmerFeaturizer

ROWS = ["ACGTTGCAAC", "GGGATCC"]


def features(X, **parameters):
    return ShannonKmerFeaturizer(4, **parameters).fit_transform(X)


@pytest.mark.parametrize(
    "X",
    [
        tuple(ROWS),
        np.array(ROWS),
        np.array(ROWS, dtype="S")[:, None],
        np.array(ROWS, dtype=object),
        pd.Series(ROWS, index=[7, 3]),
        pd.Series(ROWS, dtype="category"),
        pd.DataFrame({"s": ROWS}, dtype="string[pyarrow]"),
        pl.Series(ROWS),
        pl.DataFrame({"s": ROWS}),
        [row.encode() for row in ROWS],
        [Seq(ROWS[0]), SeqRecord(Seq(ROWS[1]))],
        ["acg-uu..gc\u00a0AAC*\r\n", " GGG AUC\tC"],
    ],
)
def test_every_form_gives_the_same_features(X):
    assert_array_equal(features(X), features(ROWS))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("ACGT", "single string"),
        (Seq("ACGT"), "single string"),
        (5, "type int"),
        ({"a": "ACGT"}, "type dict"),
        (pd.DataFrame({"id": ["a"], "sequence": ["ACGT"]}), "only the column"),
        (["ACGT", None], "row 1 is missing"),
        (pd.Series(["ACGT", "A", np.nan]), "row 2 is missing"),
        (["ACGT", 3.5], "row 1 is not text"),
        (["ACGT", "AC-G7T"], "row 1 has '7' at position 4"),
        (["ACGT", "Aé"], "row 1 has 'é' at position 1"),
        (["ACGT" * 20 + "E"], "'E' at position 80.*dna"),
        (["ACGTXXXXXXXXACGT"], "'X' at position 4"),
        ([], "no sequences"),
    ],
)
def test_bad_input_is_explained(X, message):
    with pytest.raises(ValueError, match=message):
        features(X)


def test_errors_give_the_row_in_the_whole_input_and_survive_pickling():
    featurizer = ShannonKmerFeaturizer(2, n_jobs=2).fit(ROWS)
    with pytest.raises(ValueError, match="row 3000 ") as caught:
        featurizer.transform(["ACGT" * 250] * 3000 + ["A!"])
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("X", "alphabet"),
    [
        (["NNNNNNNNAC", "NNNN"], "dna"),
        (["ACGTRYSWKMBDHVN"], "dna"),
        (["acguacgu"], "dna"),
        (["GATTACA", "MEKVLFPQ"], "protein"),
        (["KKRRWWKKB", "GWKR"], "protein"),
    ],
)
def test_alphabet_is_settled_from_all_rows(X, alphabet):
    assert ShannonKmerFeaturizer().fit(X).alphabet_ == alphabet


def test_transform_keeps_the_fitted_alphabet():
    assert ShannonKmerFeaturizer(1).fit(["MEKVLFPQ"]).transform(["ANAN"]) == 1.0


def test_ambiguity_policies():
    assert features(["AANCC"])[0].tolist() == [1, 1, 0, 0]
    assert features(["MF*EL*"])[0].tolist() == [2, 1, 0, 0]
    assert features(["AANN"], ambiguous="keep")[0, 0] == 1
    assert_array_equal(features(["MFEL*"], ambiguous="raise"), features(["MFEL"]))
    with pytest.raises(ValueError, match=r"row 0 has 'n' at position 2.*ambiguity"):
        features(["AAnCC"], ambiguous="raise")


def test_records_without_a_usable_letter_keep_their_rows():
    assert np.isnan(features(["", "NNN", "--", "ACGT"])).all(axis=1).tolist() == [True, True, True, False]
