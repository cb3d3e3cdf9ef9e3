"""Read labelled sequences from any number of files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from .formats import file_records
from .names import FASTA_SUFFIXES, uncompressed_name
from .records import BATCH_LETTERS, Records, batched
from .tables import TableOptions

PathLike = str | os.PathLike[str]
SEQUENCE_SUFFIXES = (*FASTA_SUFFIXES, ".fastq", ".fq", ".csv", ".tsv", ".txt")
NO_OPTIONS = TableOptions()


class Source(NamedTuple):
    """A file, and the label that the caller gave its records, if any."""

    path: str
    label: str | None = None


def read_sequences(
    paths: PathLike | Iterable[PathLike] | Mapping[Any, PathLike | Iterable[PathLike]],
    *,
    sequence_column: str | None = None,
    id_column: str | None = None,
    label_column: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read FASTA, FASTQ, CSV, TSV, xlsx or Parquet files, plain or compressed.

    Parameters
    ----------
    paths : path, list of paths, or dict of label to path or paths
        Labels come from the dict, else from a table's label column, else from the file's name.
    sequence_column, id_column, label_column : str, optional
        Columns of a table. By default they are found by their usual names, in any case. With no id
        column, the id is the row number, counted from 1.
    sheet : str, optional
        The sheet to read, where several in a workbook hold sequences.

    Returns
    -------
    pandas.DataFrame
        Text columns ``id``, ``sequence`` and ``label``, with one row for each record, in file order.

    Raises
    ------
    ValueError
        If a file is broken or ambiguous. The message names the file and the cause.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from sklearn_entropy import read_sequences
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "mRNA.fasta")
    ...     _ = path.write_text(">007 a gene\\nACGT\\nACGT\\n")
    ...     read_sequences(path)
        id  sequence label
    0  007  ACGTACGT  mRNA
    """
    if isinstance(paths, Mapping):
        sources = [Source(path, str(label)) for label, group in paths.items() for path in _as_paths(group)]
    else:
        sources = [Source(path) for path in _as_paths(paths)]
    return read_sources(sources, TableOptions(sequence_column, id_column, label_column, sheet))


def read_sources(sources: list[Source], options: TableOptions = NO_OPTIONS) -> pd.DataFrame:
    check_sources(sources, options)
    batches = [batch for source in sources for batch in stream(source, options)]
    return sequence_frame(
        [name for batch in batches for name in batch.ids],
        [sequence for batch in batches for sequence in batch.sequences],
        [label for batch in batches for label in batch.labels],
    )


def sequence_frame(ids: Iterable[str], sequences: Iterable[str], labels: Iterable[str | None]) -> pd.DataFrame:
    # Python strings: estimators need them, and slicing a fold then copies no sequence.
    return pd.DataFrame({"id": list(ids), "sequence": list(sequences), "label": list(labels)}, dtype=object)


def stream(source: Source, options: TableOptions = NO_OPTIONS, letters: int = BATCH_LETTERS) -> Iterator[Records]:
    """Yield the records of one file in batches of bounded size."""
    for batch in batched(source.path, file_records(source.path, options, _name_label(source.path)), letters):
        yield batch if source.label is None else batch._replace(labels=[source.label] * len(batch.ids))


def check_sources(sources: list[Source], options: TableOptions) -> None:
    """Refuse, before any work, missing files and labels that would merge files of different folders."""
    by_name: dict[str, list[str]] = {}
    for path, label in sources:
        if path != "-":
            os.stat(path)
        if label is None:
            by_name.setdefault(_name_label(path), []).append(path)
    for name, paths in by_name.items():
        if len(_folders(paths)) > 1:
            marker = name + "/"  # no file is named so: a record that gets it has no label of its own
            unlabelled = [path for path in paths if next(file_records(path, options, marker))[2] == marker]
            if len(_folders(unlabelled)) > 1:
                raise ValueError(
                    f"{' and '.join(_folders(unlabelled).values())} would all get the label {name!r}. "
                    "Give the labels yourself, as {label: paths} or LABEL=FILE."
                )


def _folders(paths: list[str]) -> dict[Path, str]:
    return {Path(path).parent.resolve(): path for path in paths}


def _name_label(path: str) -> str:
    name = uncompressed_name(path)
    while Path(name.stem).suffix.lower() in SEQUENCE_SUFFIXES:  # x.fasta.txt, but not strain.2.fasta
        name = Path(name.stem)
    return name.stem


def _as_paths(paths: PathLike | Iterable[PathLike]) -> list[str]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not listed:
        raise ValueError("No files were given. If you used a pattern, it matched nothing.")
    return [os.path.expanduser(path) for path in listed]
