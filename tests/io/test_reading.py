import bz2
import gzip
import lzma

import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from sklearn_entropy import ShannonKmerFeaturizer, read_sequences

FASTA = b">007 first\nACGTAC\n>NA\nGGCC\n>NA\nTTA\n"
EXPECTED = {"id": ["007", "NA", "NA"], "sequence": ["ACGTAC", "GGCC", "TTA"]}
CSV = b"id,sequence\n007,ACGTAC\nNA,GGCC\nNA,TTA\n"


def save(folder, name, content):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(content)
    return folder / name


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.fasta", FASTA),
        ("x.txt", b"\xef\xbb\xbf; note\r\n\r\n" + FASTA.replace(b"\n", b"\r\n").replace(b"GTA", b"G\r\nT A")),
        ("x.fa", FASTA.replace(b"\n", b"\r").replace(b"first", b"S\xe3o")),
        ("x.fa.gz", gzip.compress(FASTA, mtime=0)),
        ("x.fa", gzip.compress(FASTA, mtime=0)),
        ("x.fa.bz2", bz2.compress(FASTA)),
        ("x.fa.xz", lzma.compress(FASTA)),
        ("x.fq", b"@007 first\nACGTAC\n+\n@IIIII\n@NA\nGG\nCC\n+\nII\nII\n@NA\nTTA\n+\n>II\n\n"),
        ("x.csv", CSV),
        ("x.csv", b"Sequences,\n,\n" + CSV + b",\n"),
        (
            "x.csv",
            b"Table 2, with; notes\n" + CSV.replace(b",", b";").replace(b"id;sequence", b"Seq_ID ; SEQ"),
        ),
        ("x.tsv.gz", gzip.compress(b"#" + CSV.replace(b",", b"\t"), mtime=0)),
        ("x.csv", CSV.replace(b"NA,TTA", b'id,sequence\n"NA", "TTA"')),
        ("x.csv", CSV.replace(b"NA,TTA", b"\xef\xbb\xbfID,Sequence\nNA,TTA")),
        ("x.csv", b"Table 1: peptides, sequences\n" + CSV),
        ("x.fasta.txt", FASTA),
    ],
    ids=range(16),
)
def test_forms_of_one_file(tmp_path, name, content):
    assert read_sequences(save(tmp_path, name, content)).to_dict("list") == {**EXPECTED, "label": ["x"] * 3}


def test_parquet_and_xlsx_keep_ids_and_labels_as_text(tmp_path):
    frame = pd.DataFrame({**EXPECTED, "Class": [1, 0, 1], "other": 0.5})
    frame.to_parquet(tmp_path / "x.parquet")
    workbook(
        tmp_path / "x.xlsx",
        notes=[["nothing"]],
        data=[["Title"], [], list(frame), *frame.to_numpy().tolist()],
    )
    for name in ("x.parquet", "x.xlsx"):
        assert read_sequences(tmp_path / name).to_dict("list") == {**EXPECTED, "label": ["1", "0", "1"]}


def test_workbooks_lose_nothing_silently(tmp_path):
    path = workbook(tmp_path / "x.xlsx", a=[["seq"], ["ACGT"]], b=[["seq"], ["A" * 32_767]])
    with pytest.raises(ValueError, match=r"sheets \['a', 'b'\]"):
        read_sequences(path)
    assert read_sequences(path, sheet="a").sequence.tolist() == ["ACGT"]
    with pytest.raises(ValueError, match="Excel's limit"):
        read_sequences(path, sheet="b")


def test_named_columns_row_numbers_and_long_cells(tmp_path):
    path = save(tmp_path, "x.csv", b"read,group\n" + b"A" * 200_000 + b",NA\nCC,\n")
    data = read_sequences(path, sequence_column="read", label_column="group")
    assert data.to_dict("list") == {
        "id": ["1", "2"],
        "sequence": ["A" * 200_000, "CC"],
        "label": ["NA", None],
    }
    with pytest.raises(ValueError, match="no column 'kind'"):
        read_sequences(path, sequence_column="read", label_column="kind")


def test_label_precedence_and_namesakes(tmp_path):
    first, second = (save(tmp_path / folder, "reads.v2.fa", FASTA) for folder in "ab")
    tables = [save(tmp_path / folder, "t.csv", b"Type,Sequence\nown,ACGT\n") for folder in "ab"]
    assert read_sequences([first, *tables]).label.tolist() == ["reads.v2"] * 3 + ["own"] * 2
    assert read_sequences({1: [first, tables[0]], "b": second}).label.tolist() == ["1"] * 4 + ["b"] * 3
    with pytest.raises(ValueError, match="LABEL=FILE"):
        read_sequences([first, second])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.fa", b"", "no records"),
        ("x.csv", b"id,sequence\n", "no records"),
        ("x.fa", FASTA.strip() + FASTA, "record NA has a '>' inside"),
        ("x.fa", b"ACGT\n" + FASTA, "must start with '>'"),
        ("x.fa", FASTA.decode().encode("utf-16"), "UTF-8"),
        ("x.fa.gz", gzip.compress(FASTA, mtime=0)[:-12], "ends early"),
        ("x.fa.gz", FASTA, "damaged"),
        ("x.fa.gz", gzip.compress(FASTA, mtime=0)[:10] + b"\xff" * 40, "damaged"),
        ("x.fq", b"@a\nACGT\n+\nIIII\n@b\nACGT\n+\nII\n", "after a is broken"),
        ("x.csv", b"id,length\na,3\n", "no sequence column.*id, length.*sequence_column"),
        ("x.csv", b"id,sequence\na,ACGT\nb,\n", "row of b .*no sequence"),
        ("x.csv", b"id,sequence\na,b,ACGT\n", "row 2 has 3 cells"),
        ("x.csv", b'id,sequence\na,"ACGT\nb,ACGT\n', "quote"),
        ("x.csv", b"sequence,Sequence\nA,C\n", "several columns"),
        ("x.xlsx", b"PK\x03\x04broken", "workbook"),
        ("x.parquet", b"PAR1broken", "Parquet"),
        ("x.csv", b"s1,ACGT,DNA\ns2,ACGU,RNA\n", "no sequence column"),
        ("x.csv", b"Protein,mature_sequence,label\nEGFR,MKVL,x\n", "no sequence column"),
        ("x.csv", b"id,sequence,label\na,ACGT,x\nb,AC", "row 3 has 2 cells"),
        ("x.csv", b"id,sequence,label\na,MKV,x\nid,label,sequence\nb,y,MKL\n", "another order"),
        ("x.tsv", b'id\tnote\tseq\na\t"5\tACGT\nb\t3"\tCC\n', "quote"),
    ],
    ids=range(21),
)
def test_broken_files_are_refused_by_name(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=f"{name}: .*{message}"):
        read_sequences(save(tmp_path, name, content))


def test_the_collection_of_awkward_files(data_home):
    folder = data_home.parent / "inputs"
    if not folder.is_dir():
        pytest.skip("needs the folder of awkward files beside the data")
    clean = read_sequences(folder / "same/clean.fasta")
    featurizer = ShannonKmerFeaturizer().fit(clean.sequence)
    for path in (folder / "same").iterdir():
        data = read_sequences(path)
        assert data.id.tolist() == clean.id.tolist()
        assert_array_equal(featurizer.transform(data.sequence), featurizer.transform(clean.sequence))
    for path in (folder / "refused").iterdir():
        with pytest.raises(ValueError, match=path.name):
            read_sequences(path)
