import io

import pandas as pd

from sklearn_entropy.datasets import make_coding_sequences
from tests.support import run, write_fasta

QUICK = ["--features", "renyi", "--classifiers", "gaussian_nb", "--cv", 3]


def test_files_to_table_csv_and_plot(tmp_path):
    files = [
        write_fasta(tmp_path / f"{label}.fa", rows.sequence)
        for label, rows in make_coding_sequences(40).groupby("label")
    ]
    result = run(
        "compare",
        *files,
        *QUICK,
        "--q",
        "1,2",
        "--positive",
        "coding",
        "-o",
        tmp_path / "x.csv",
        "--plot",
        tmp_path / "x.png",
    )
    table = pd.read_csv(tmp_path / "x.csv")
    assert table.features.tolist() == ["renyi", "length", "composition", "none"]
    assert f"{table.accuracy[0]:.3f}" in result.stdout.splitlines()[1]
    assert "'coding'" in result.stdout
    assert (tmp_path / "x.png").read_bytes().startswith(b"\x89PNG")


def test_a_fetched_set_gives_its_credit_and_positive_class(data_home):
    printed = run("compare", "--dataset", "sigma70", *QUICK).stdout
    assert "MathFeature" in printed
    assert "are for 'promoter'" in printed


def test_predict(tmp_path):
    data = make_coding_sequences(60)
    files = [write_fasta(tmp_path / f"{label}.fa", rows.sequence) for label, rows in data[:50].groupby("label")]
    query = write_fasta(tmp_path / "query.fa", [*data.sequence[50:], "NNN"])
    table = pd.read_csv(io.StringIO(run("predict", "--train", *files, query).stdout))
    for arguments in ([query, "--train", *files], ["--train", files[0], "--train", files[1], query]):
        assert pd.read_csv(io.StringIO(run("predict", *arguments).stdout)).equals(table)
    assert "taken as the query" in run("predict", "--train", *files).stderr
    assert table.columns.tolist() == ["id", "label", "p_coding", "p_noncoding"]
    assert table.label[:10].tolist() == data.label[50:].tolist()
    assert (table.p_coding > 0.5)[:10].tolist() == [True, False] * 5
    assert table.iloc[10].isna().tolist() == [False, True, True, True]


def test_one_class_and_missing_labels_are_refused(tmp_path):
    assert "one class" in run("compare", write_fasta(tmp_path / "a.fa", ["ACGT"])).stderr
    assert "record b has no label" in run("compare", "-", input="id,seq,label\na,ACGT,x\nb,ACGT,\n").stderr
