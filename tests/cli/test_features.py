import csv
import io
import os
import signal
import subprocess
import time

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from sklearn_entropy import TsallisKmerFeaturizer
from tests.support import COMMAND, random_text, run, write_fasta

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def reads(tmp_path_factory):
    """Enough for several batches."""
    text = random_text(60_000)
    sequences = [text[i : i + 150] for i in range(50_000)]
    return write_fasta(tmp_path_factory.mktemp("reads") / "reads.fasta", sequences), sequences


@pytest.mark.parametrize("name", ["out.csv", "out.tsv.gz", "out.parquet"])
def test_table_equals_the_estimator(tmp_path, reads, name):
    path, sequences = reads
    options = ["--entropy", "tsallis", "--q", "0.5,2.3", "--k-max", 3, "--jobs", 2]
    result = run("features", f"a={path}", "-o", tmp_path / name, *options)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    if name.endswith("parquet"):
        table = pd.read_parquet(tmp_path / name)
    else:
        table = pd.read_csv(tmp_path / name, sep="," if "csv" in name else "\t", engine="pyarrow")
    featurizer = TsallisKmerFeaturizer([0.5, 2.3], 3).fit(sequences)
    assert table.columns.tolist() == ["id", *featurizer.get_feature_names_out(), "label"]
    assert table.id.tolist() == [f"s{i}" for i in range(len(sequences))]
    assert set(table.label) == {"a"}
    assert_array_equal(table.iloc[:, 1:-1], featurizer.transform(sequences))


def test_formulas_are_escaped_and_numbers_are_not():
    names = ["=1+1", "@SUM(A1)", "+sample", "-1+cmd", "-1", "+2.5e3", "+", "-", 'a,"b', "007"]
    result = run("features", "x=-", "--k-max", 1, input="".join(f">{name}\nNN\n" for name in names))
    rows = list(csv.reader(io.StringIO(result.stdout)))[1:]
    assert rows == [[name, "", "x"] for name in ["'" + name for name in names[:4]] + names[4:]]


def test_alphabet_is_settled_across_small_files(tmp_path):
    files = write_fasta(tmp_path / "a.fa", ["ANAN"]), write_fasta(tmp_path / "b.fa", ["MEKVLFPQ"])
    assert run("features", *files, "--k-max", 1).stdout.split()[1:] == ["s0,1,a", "s0,3,b"]


def test_late_failure_keeps_the_old_output(tmp_path, reads):
    bad, output = write_fasta(tmp_path / "bad.fa", ["ACGT", "AC7"]), tmp_path / "out.csv"
    output.write_text("old")
    result = run("features", reads[0], bad, "-o", output)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "bad.fa: record s1 has '7' at position 2" in result.stderr
    assert output.read_text() == "old"
    assert sorted(os.listdir(tmp_path)) == ["bad.fa", "out.csv"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.fa"], "missing.fa: No such file"),
        (["a.csv", "-o", "a.csv"], "an input too"),
        (["a.csv", "-o", "a.xlsx"], "format"),
        (["a.csv", "-o", "no/a.csv"], "no folder"),
        (["a.csv", "-o", "a.parquet.gz"], "compressed inside"),
        (["a.csv", "--k-max", "99"], "k_max"),
        (["a.csv", "--q", "x"], "--q takes numbers"),
        (["a.csv", "--nonsense"], "--nonsense"),
    ],
)
def test_errors_are_one_line(tmp_path, arguments, message):
    (tmp_path / "a.csv").write_text("sequence\nACGT\n")
    result = run("features", *arguments, cwd=tmp_path)
    assert result.returncode != 0
    assert result.stderr.count("\n") == 1
    assert message in result.stderr


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", None)])
def test_a_signal_leaves_no_file(tmp_path, reads, stop):
    command = [*COMMAND, "features", *[reads[0]] * 100, "-o", tmp_path / "out.csv"]
    # A shell's background jobs inherit an ignored SIGINT.
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)
    ) as process:
        while not any(path.stat().st_size for path in tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(stop)
        assert process.communicate()[1].strip() == b""
    assert process.returncode == 128 + stop
    assert os.listdir(tmp_path) == []


@posix_only
@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_running_out_of_space_leaves_no_file(tmp_path, reads, name):
    import resource

    run("features", "-", input=">a\nACGT\n")  # compiled code is cached before the limit applies
    limit = (resource.RLIMIT_FSIZE, (100_000, 100_000))
    result = run("features", reads[0], "-o", tmp_path / name, preexec_fn=lambda: resource.setrlimit(*limit))
    assert (result.returncode, result.stderr) == (1, f"error: {tmp_path / name}: File too large\n")
    assert os.listdir(tmp_path) == []


@posix_only
def test_appending_through_dev_stdout_keeps_the_log(tmp_path):
    (tmp_path / "log").write_text("old\n")
    with open(tmp_path / "log", "a") as log:
        subprocess.run([*COMMAND, "features", "-", "-o", "/dev/stdout"], input=b">a\nACGT\n", stdout=log, check=True)
    assert (tmp_path / "log").read_text().startswith("old\nid,")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["features", "-"], ["--version"]])
def test_a_full_standard_output_is_one_line(arguments):
    with open("/dev/full", "w") as full:
        result = subprocess.run([*COMMAND, *arguments], input=b">a\nACGT\n", stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)


def test_a_closed_pipe_ends_quietly(reads):
    with subprocess.Popen([*COMMAND, "features", reads[0]], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"id,")
        process.stdout.close()
        assert process.stderr.read() == b""
