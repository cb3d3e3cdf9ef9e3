"""Tell a file's format from its content, and parse it."""

import io
import lzma
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, cast

from xopen import xopen

from .records import Record, record_id
from .tables import TableOptions, delimited_records, parquet_records, workbook_records


def file_records(path: str, options: TableOptions, default_label: str | None) -> Iterator[Record]:
    """Yield the records of one file. Every fault in it is a ValueError that names the file."""
    with xopen(path, "rb", threads=0) as file:
        try:
            records = _parse(file, options, default_label)
            first = next(records, None)
            if first is None:
                raise ValueError("there are no records")
            yield first
            yield from records
        except EOFError as error:
            raise ValueError(f"{path}: the compressed file ends early. Copy or download it again.") from error
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
        except Exception as error:
            # Each decompressor has its own error class.
            if isinstance(error, OSError | zlib.error | lzma.LZMAError) or type(error).__module__.startswith(
                ("isal", "zlib_ng", "igzip", "backports.zstd", "compression")
            ):
                raise ValueError(f"{path}: the file is damaged ({error})") from error
            raise


def _parse(file: Any, options: TableOptions, default_label: str | None) -> Iterator[Record]:
    start = file.peek(64)[:64]
    if start.startswith(b"PAR1"):
        return parquet_records(file, options, default_label)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook_records(file, options, default_label)
    if b"\0" in start:
        raise ValueError("it is not UTF-8 text. If it is UTF-16 ('Unicode text'), save it as UTF-8")
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="backslashreplace")
    preamble = []
    for line in text:
        content = line.lstrip()
        if content.startswith(">"):
            return _fasta_records(chain([content], text), default_label, options.descriptions)
        if content.startswith("@"):
            return _fastq_records(chain([content], text), default_label, options.descriptions)
        preamble.append(line)
        if content and content[0] not in ";#":
            break
    else:
        if all(line.lstrip()[:1] in ("", ";") for line in preamble):
            return iter(())
    return delimited_records(chain(preamble, text), options, default_label)


def _fasta_records(lines: Iterable[str], label: str | None, descriptions: bool) -> Iterator[Record]:
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    for title, sequence in SimpleFastaParser(iter(lines)):
        if ">" in sequence:
            cause = "joined with their byte order marks" if "\ufeff>" in sequence else "joined without a final newline"
            raise ValueError(
                f"record {record_id(title)} has a '>' inside its sequence: files were probably {cause}. "
                "Each '>' must be the first character of its line"
            )
        yield title if descriptions else record_id(title), sequence, label


def _fastq_records(lines: Iterable[str], label: str | None, descriptions: bool) -> Iterator[Record]:
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    title = None
    try:
        for title, sequence, _ in FastqGeneralIterator(cast(Any, _Lines(lines))):
            yield title if descriptions else record_id(title), sequence, label
    except ValueError as error:
        where = "the first FASTQ record" if title is None else f"the FASTQ record after {record_id(title)}"
        raise ValueError(f"{where} is broken: {error}") from error


class _Lines:
    """Lines that were partly read already, dressed as the text file that Biopython asks for."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = iter(lines)

    def __iter__(self) -> Iterator[str]:
        return self.lines

    def __next__(self) -> str:
        return next(self.lines)

    def readline(self) -> str:
        return next(self.lines, "")

    def read(self, size: int) -> str:
        return ""
