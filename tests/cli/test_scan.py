import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from sklearn_entropy import entropy_profile, read_sequences
from tests.support import AMINO_ACIDS, random_text, run, write_fasta


def scan(*arguments):
    result = run("scan", *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return pd.read_csv(io.StringIO(result.stdout), sep="\t", names=["id", "start", "end", "value"])


def planted(gc, rng):
    """Simulated DNA with a 100 nt repeat in every 2,000 letters, of periods 1 to 6 in turn."""
    p = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    letters = rng.choice(list("ACGT"), 240_000, p=p)
    starts = np.arange(1000, letters.size, 2000)
    for i, start in enumerate(starts):
        letters[start : start + 100] = np.resize(rng.choice(list("ACGT"), i % 6 + 1, p=p), 100)
    return "".join(letters), starts


def test_defaults_find_planted_repeats_at_any_gc(tmp_path):
    rng = np.random.default_rng(5)
    sequences, starts = zip(*(planted(gc, rng) for gc in (0.2, 0.33, 0.5, 0.7)), strict=True)
    found = scan(write_fasta(tmp_path / "x.fa", sequences), "--below", 1e-6)
    for row, sequence in enumerate(sequences):
        masked = np.zeros(len(sequence), bool)
        for start, end in found[found.id == f"s{row}"][["start", "end"]].to_numpy():
            masked[start:end] = True
        repeats = starts[row][:, None] + np.arange(100)
        assert np.mean(masked[repeats].mean(axis=1) >= 0.9) >= 0.95
        assert np.delete(masked, repeats).mean() <= 0.01


def test_records_that_are_all_repeat_are_flagged(tmp_path):
    reads = ["A" * 36, "A" * 150, "AT" * 75, "ACGT" * 25, "AAAAT" * 20, "AATTC" * 20, "TTAGGG" * 25]
    found = scan(write_fasta(tmp_path / "x.fa", [*reads, random_text(150), "N" * 200, ""]), "--format", "bed")
    assert found[["id", "start", "end"]].to_numpy().tolist() == [
        [f"s{i}", 0, len(read)] for i, read in enumerate(reads)
    ]


def test_protein_repeats(tmp_path):
    protein = random_text(200, AMINO_ACIDS) + "Q" * 30 + random_text(200, AMINO_ACIDS, 1)
    found = scan(write_fasta(tmp_path / "x.fa", [protein]), "--below", 1e-6)
    assert_allclose(found[["start", "end"]], [[200, 230]], atol=2)


@pytest.mark.parametrize(("step", "shift"), [(98, 0), (10, 44)])
def test_bedgraph_is_the_profile_without_overlaps(tmp_path, step, shift):
    sequence = random_text(1000) + "N" * 400 + random_text(500)
    graph = scan(
        write_fasta(tmp_path / "x.fa", [sequence]), "--window", 98, "--n", 2, "--step", step, "--null", "uniform"
    )
    profile = entropy_profile([sequence], 98, step, n=2).dropna()
    assert_allclose(graph[["start", "end", "value"]], profile[["start", "end", "value"]] + [shift, -shift, 0])


@pytest.mark.skipif(not shutil.which("bedtools"), reason="needs bedtools")
def test_bedtools_agrees(tmp_path):
    sequence = planted(0.4, np.random.default_rng(0))[0][:20_000]
    fasta = write_fasta(tmp_path / "x.fa", [sequence, sequence[:900] + "---" + sequence[900:5000].lower()])
    for name in ("out.bed", "out.fa", "out.bedgraph"):
        assert run("scan", fasta, "-o", tmp_path / name).returncode == 0

    def bedtools(*arguments):
        return subprocess.check_output(["bedtools", *arguments], cwd=tmp_path, text=True)

    assert bedtools("merge", "-i", "out.bed") == (tmp_path / "out.bed").read_text() != ""
    assert bedtools("merge", "-i", "out.bedgraph").splitlines()[0] == "s0\t0\t20000"
    bedtools("maskfasta", "-soft", "-fi", "x.fa", "-bed", "out.bed", "-fo", "theirs.fa")
    assert read_sequences({"x": tmp_path / "theirs.fa"}).equals(read_sequences({"x": tmp_path / "out.fa"}))


def test_masked_fasta_keeps_descriptions():
    assert (
        run("scan", "-", "--format", "fasta", input=">a the gene\n" + "U" * 40).stdout
        == ">a the gene\n" + "u" * 40 + "\n"
    )


@pytest.mark.parametrize(
    "arguments", [["--below", "2"], ["--below", "1e-6", "--format", "bedgraph"], ["--window", "3"]]
)
def test_bad_options(arguments):
    result = run("scan", "-", *arguments, input=">a\nACGT\n")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert arguments[0].lstrip("-") in result.stderr
