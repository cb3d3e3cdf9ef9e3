"""Write intervals as BED, bedGraph or soft-masked FASTA. ``rows`` index the records, in ascending order."""

import re
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from .records import Records

FASTA_WIDTH = 60


def write_intervals(file: IO[bytes], records: Records, rows: NDArray, *columns: NDArray) -> None:
    if rows.size:
        names = ["_".join(name.replace('"', "'").split()) or "unnamed" for name in records.ids[rows[0] : rows[-1] + 1]]
        table = pa.table([pa.array(names).take(rows - rows[0]), *columns], names=list("abcd"[: len(columns) + 1]))
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
        pyarrow.csv.write_csv(table, file, options)


def write_masked(file: IO[bytes], records: Records, rows: NDArray, starts: NDArray, ends: NDArray) -> None:
    """Lower-case the intervals. Everything else stays as it was, earlier masking included."""
    bounds = np.searchsorted(rows, np.arange(len(records.ids) + 1)).tolist()
    for row, (header, sequence) in enumerate(zip(records.ids, records.sequences, strict=True)):
        letters = bytearray(re.sub(r"\s", " ", sequence) if not sequence.isascii() else sequence, "ascii")
        for i in range(bounds[row], bounds[row + 1]):
            letters[starts[i] : ends[i]] = letters[starts[i] : ends[i]].lower()
        letters = bytearray().join(letters.split())
        file.write(f">{' '.join(header.splitlines())}\n".encode())
        file.writelines(letters[i : i + FASTA_WIDTH] + b"\n" for i in range(0, len(letters), FASTA_WIDTH))
