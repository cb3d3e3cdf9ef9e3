"""Records from CSV, TSV, xlsx and Parquet tables."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from .records import Record

MOLECULES = ("peptide", "dna", "rna", "protein")  # as a header, these may also stand over names or types
USUAL_NAMES = {  # best first, as _simplify leaves them
    "sequence": (
        "sequence", "seq", "sequences", "seqs",
        *(kind + word for kind in (*MOLECULES, "nucleotide", "nt", "aminoacid", "aa") for word in ("sequence", "seq")),
        *MOLECULES,
    ),
    "id": (
        "id", "seqid", "sequenceid", "identifier", "accession", "entry", "name", "nameseq", "seqname",
        "sequencename", "header",
    ),
    "label": ("label", "labels", "class", "classlabel", "type", "category", "target", "y"),
}  # fmt: skip
SEPARATORS = ",\t;|"
HEADER_SEARCH_ROWS = 100
EXCEL_CELL_LIMIT = 32_767


class TableOptions(NamedTuple):
    """What the caller named. ``None`` leaves it to be found."""

    sequence: str | None = None
    id: str | None = None
    label: str | None = None
    sheet: str | None = None
    descriptions: bool = False  # keep whole FASTA and FASTQ headers as ids


def delimited_records(lines: Iterator[str], options: TableOptions, default_label: str | None) -> Iterator[Record]:
    csv.field_size_limit(2**31 - 1)  # the default is shorter than a genome
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    # Titles and notes confuse csv.Sniffer. The right separator is the one that reveals a header.
    splits = {
        sep: [next(csv.reader([line[:10_000]], delimiter=sep, skipinitialspace=True), []) for line in head]
        for sep in SEPARATORS
    }
    separator = max(splits, key=lambda sep: (_header_quality(splits[sep], options), max(map(len, splits[sep]))))
    reader = csv.reader(chain(head, lines), delimiter=separator, skipinitialspace=True, strict=True)
    last_line = 0

    def whole_row(row: list[str]) -> list[str]:
        """Two stray quotes would otherwise swallow the rows between them."""
        nonlocal last_line
        if separator == "\t" and reader.line_num > last_line + 1 and any("\t" in cell for cell in row):
            raise csv.Error(f"a cell runs on from line {last_line + 1}")
        last_line = reader.line_num
        return row

    try:
        yield from _records(map(whole_row, reader), options, default_label)
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} has a stray or unclosed quote ({error})") from error


def workbook_records(file: IO[bytes], options: TableOptions, default_label: str | None) -> Iterator[Record]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = {
            name: [
                list(map(_as_text, row))
                for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            ]
            for name in book.sheet_names
            if options.sheet in (None, name)
        }
    except CalamineError as error:
        raise ValueError(f"it is not a readable xlsx workbook ({error})") from error
    if not sheets:
        raise ValueError(f"there is no sheet {options.sheet!r}. The sheets are {book.sheet_names}")
    holding = [name for name, rows in sheets.items() if _find_header(rows, options) is not None]
    if len(holding) > 1:
        raise ValueError(f"the sheets {holding} all hold sequences. Name one with sheet= or --sheet")
    for record in _records(sheets[(holding or list(sheets))[0]], options, default_label):
        if len(record[1]) == EXCEL_CELL_LIMIT:
            raise ValueError(f"the sequence of {record[0]} was probably cut at Excel's limit of 32,767 characters")
        yield record


def parquet_records(file: IO[bytes], options: TableOptions, default_label: str | None) -> Iterator[Record]:
    import pyarrow.parquet

    if not file.seekable():
        raise ValueError("Parquet cannot be read from a pipe. Save it to a file first")
    table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    names = table.schema_arrow.names
    if _find_header([names], options) is None:
        raise _no_sequence_column([names], options)
    wanted = [names[column] for column in _columns(names, options) if column is not None]
    rows = (
        row
        for batch in table.iter_batches(batch_size=256, columns=wanted, use_threads=False)
        for row in zip(*(map(_as_text, batch[name].to_pylist()) for name in wanted), strict=True)
    )
    yield from _body(wanted, enumerate(rows, start=1), options, default_label)


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _simplify(name: str) -> str:
    """Make ``Seq_ID``, ``seq id`` and ``Sequence (5'-3')`` match their plain forms."""
    return re.sub(r"\(.*\)|[\W_]", "", name[:200]).lower()


def _matches(header: Sequence[str], role: str, options: TableOptions) -> list[int]:
    named = getattr(options, role)
    if named is not None and (exact := [i for i, cell in enumerate(header) if cell.strip() == named]):
        return exact
    names = [_simplify(cell) for cell in header]
    for candidate in USUAL_NAMES[role] if named is None else [_simplify(named)]:
        if candidate in names:
            return [i for i, name in enumerate(names) if name == candidate]
    return []


def _roles_named(row: Sequence[str], options: TableOptions) -> int:
    """How many of sequence, id and label this row names. 0 if it is no header."""
    found = _matches(row, "sequence", options)
    if not found:
        return 0
    roles = 1 + sum(bool(_matches(row, role, options)) for role in ("id", "label"))
    if options.sequence is None and _simplify(row[found[0]]) in MOLECULES:
        rivals = [name for name in map(_simplify, row) if "seq" in name and name not in USUAL_NAMES["id"]]
        if rivals or (roles == 1 and sum(map(bool, row)) > 1):
            return 0
    return roles


def _find_header(rows: Sequence[Sequence[str]], options: TableOptions) -> int | None:
    """The first row that names a sequence column, unless it is a title that stands over a better header."""
    best = None
    for i, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        roles = _roles_named(row, options)
        if roles > 1:
            return i
        if roles and (best is None or _simplify(row[_matches(row, "sequence", options)[0]]) not in MOLECULES):
            best = i
        elif best is not None and any(map(str.strip, row)):
            break
    return best


def _header_quality(rows: Sequence[Sequence[str]], options: TableOptions) -> tuple[int, int]:
    header = _find_header(rows, options)
    return (0, 0) if header is None else (_roles_named(rows[header], options), len(rows[header]))


def _no_sequence_column(rows: Sequence[Sequence[str]], options: TableOptions) -> ValueError:
    widest = max(rows, key=lambda row: sum(map(bool, row)), default=[])
    wanted = "no sequence column" if options.sequence is None else f"no sequence column {options.sequence!r}"
    return ValueError(
        f"{wanted} was found. The columns are: {', '.join(cell[:30] for cell in widest[:30])}. "
        "Name one with sequence_column= or --sequence-column. (A FASTA file must start with '>'.)"
    )


def _columns(header: Sequence[str], options: TableOptions) -> list[int | None]:
    columns = []
    for role in ("id", "sequence", "label"):
        found = _matches(header, role, options)
        if len(found) > 1:
            raise ValueError(
                f"several columns could be the {role}: {[header[i] for i in found]}. "
                f"Name one with {role}_column= or --{role}-column, or rename them"
            )
        if not found and getattr(options, role) is not None:
            raise ValueError(f"there is no column {getattr(options, role)!r}. The columns are: {', '.join(header)}")
        columns.append(found[0] if found else None)
    return columns


def _records(rows: Iterable[Sequence[str]], options: TableOptions, default_label: str | None) -> Iterator[Record]:
    rows = iter(rows)
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    if not any(cell.strip() for row in head for cell in row):
        return
    at = _find_header(head, options)
    if at is None:
        raise _no_sequence_column(head, options)
    header = list(head[at])
    numbered = enumerate(chain(head[at + 1 :], rows), start=at + 2)
    filled = ((number, row) for number, row in numbered if any(map(str.strip, row)))
    yield from _body(header, filled, options, default_label)


def _body(
    header: Sequence[str],
    rows: Iterable[tuple[int, Sequence[str]]],
    options: TableOptions,
    default_label: str | None,
) -> Iterator[Record]:
    id_at, sequence_at, label_at = _columns(header, options)
    assert sequence_at is not None
    width = len(header)
    needed = 1 + max(column for column in (id_at, sequence_at, label_at) if column is not None)
    names = list(map(_simplify, header))
    header_cells = {form for cell in header if cell.strip() for form in (cell.strip().lower(), _simplify(cell))}
    count = 0
    for number, row in rows:
        if len(row) != width and (len(row) < needed or any(map(str.strip, row[width:]))):
            raise ValueError(f"row {number} has {len(row)} cells, but the header has {width}")
        if len(row[sequence_at]) < 40 and row[sequence_at].strip("\ufeff ").lower() in header_cells:
            again = list(map(_simplify, row))
            if again == names:  # the header again, where tables were joined
                continue
            if sorted(again) == sorted(names):
                raise ValueError(f"row {number} repeats the header in another order. Pass joined tables apart")
        count += 1
        name = str(count) if id_at is None else row[id_at].strip()
        sequence = row[sequence_at].strip()
        if not sequence:
            raise ValueError(f"the row of {name or 'an unnamed record'} (row {number}) has no sequence")
        yield name, sequence, default_label if label_at is None else row[label_at].strip() or None
