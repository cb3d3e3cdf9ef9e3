"""Write results so that a file is either whole or untouched."""

import os
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet
from xopen import xopen

from .names import COMPRESSION_SUFFIXES, uncompressed_name

TABLE_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".txt": "tsv",
    ".parquet": "parquet",
    ".pq": "parquet",
}
FORMULA = r"^\s*[=+\-@]|^[\t\r]"
PLAIN_NUMBER = r"^[+-]((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)?$"


def output_format(path: str | None, chosen: str | None, by_suffix: Mapping[str, str], default: str) -> str:
    """The chosen format, else the one that the file's name says, else the default."""
    suffix = uncompressed_name(path or "").suffix.lower()
    if chosen is None and suffix and suffix not in by_suffix:
        raise ValueError(f"Cannot tell the format of {path}. End its name in {', '.join(by_suffix)}, or pass --format.")
    return chosen or by_suffix.get(suffix, default)


def is_standard_output(path: str | os.PathLike[str]) -> bool:
    """Replacing the file behind /dev/stdout would wipe what a shell's >> had kept."""
    return path == "-" or (os.path.exists(path) and os.path.samestat(os.stat(path), os.fstat(1)))


def staging_path(path: str | os.PathLike[str]) -> Path:
    """A hidden name beside ``path``, for work in progress."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise ValueError(f"Cannot write {path}: there is no folder {target.parent}")
    return target.with_name(f".{uuid.uuid4().hex}.partial")


@contextmanager
def atomic_output(path: str | os.PathLike[str] | None) -> Iterator[IO[bytes]]:
    """Open standard output, or a file that takes the place of ``path`` only if the block succeeds."""
    if path is None or is_standard_output(path):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or device must not be replaced
        with open(path, "wb") as device:
            yield device
        return
    target, partial = Path(path).resolve(), staging_path(path)
    if str(path).endswith(os.sep):
        raise ValueError(f"Cannot write {path}: name a file, not a folder.")
    compression = Path(path).suffix.lower().replace(".bgz", ".gz")
    try:
        with ExitStack() as stack:
            file: Any = stack.enter_context(open(partial, "xb"))
            if target.exists():
                shutil.copymode(target, partial)
            if compression in COMPRESSION_SUFFIXES:
                file = stack.enter_context(xopen(file, "wb", threads=0, format=compression[1:]))  # type: ignore[call-overload]
            yield file
        os.replace(partial, target)
    except OSError as error:
        if error.filename in (None, str(partial)) and error.errno:
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def make_table(columns: Mapping[str, Any]) -> pa.Table:
    """Lists become text columns and arrays number columns."""
    return pa.table(
        {
            name: pa.array(values, pa.string()) if isinstance(values, list) else np.ascontiguousarray(values)
            for name, values in columns.items()
        }
    )


@contextmanager
def table_writer(path: str | os.PathLike[str] | None, table_format: str) -> Iterator[Callable[[pa.Table], None]]:
    """Yield a function that appends rows to a CSV, TSV or Parquet table."""
    if table_format == "parquet" and Path(path or "").suffix.lower() in COMPRESSION_SUFFIXES:
        raise ValueError(f"Parquet is compressed inside. Drop the last suffix of {path}.")
    with atomic_output(path) as file, ExitStack() as stack:
        parquet = None
        started = False

        def write(table: pa.Table) -> None:
            nonlocal parquet, started
            if table_format == "parquet":
                # Dictionaries and statistics of floats cost more time than the features do.
                options = {"use_dictionary": ["label"], "write_statistics": False, "compression": "lz4"}
                parquet = parquet or stack.enter_context(pyarrow.parquet.ParquetWriter(file, table.schema, **options))
                parquet.write_table(table)
                return
            separator = "\t" if table_format == "tsv" else ","
            if not started:
                _write_delimited(make_table({name: [name] for name in table.column_names}), file, separator)
                started = True
            _write_delimited(table, file, separator)

        yield write


def _write_delimited(table: pa.Table, file: IO[bytes], separator: str) -> None:
    columns, needs_quotes = [], False
    for column in table.columns:
        if pa.types.is_string(column.type):
            column = _defuse_formulas(column)
            needs_quotes |= bool(pc.any(pc.match_substring_regex(column, f'["\r\n{separator}]')).as_py())
        elif pa.types.is_floating(column.type) and pc.any(pc.is_nan(column)).as_py():
            column = pc.if_else(pc.is_nan(column), None, column)
        columns.append(column)
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="needed" if needs_quotes else "none"
    )
    pyarrow.csv.write_csv(pa.table(columns, names=table.column_names), file, options)


def _defuse_formulas(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Put an apostrophe before whatever a spreadsheet would run."""
    runs = pc.and_not(pc.match_substring_regex(text, FORMULA), pc.match_substring_regex(text, PLAIN_NUMBER))
    return pc.if_else(runs, pc.binary_join_element_wise("'", text, ""), text)
