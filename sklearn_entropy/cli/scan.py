"""``sklearn-entropy scan``."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ..encoding.alphabets import get_alphabet
from ..encoding.encoder import Batch, as_text, encode
from ..io.intervals import write_intervals, write_masked
from ..io.names import FASTA_SUFFIXES
from ..io.writing import atomic_output, output_format
from ..profiles.masking import low_complexity_intervals
from ..profiles.windows import KMER_MEASURES, Coordinates, Scanner
from .inputs import Inputs, naming_records, settle_stream

FORMATS = {".bedgraph": "bedgraph", ".bg": "bedgraph", ".bdg": "bedgraph", ".bed": "bed"}
FORMATS |= dict.fromkeys(FASTA_SUFFIXES, "fasta")
DEFAULT_SETTINGS = {"dna": (80, 4), "protein": (24, 2)}  # window and n
DEFAULT_BELOW = 1e-6


def write_scan(
    inputs: Inputs,
    output: str | None,
    chosen: str | None,
    alphabet: str,
    below: float | None,
    trim: bool,
    **settings: Any,
) -> None:
    scan_format = output_format(output, chosen, FORMATS, "bedgraph" if below is None else "bed")
    masking = scan_format != "bedgraph"
    if below is not None and not (masking and 0 < below <= 1):
        raise ValueError("--below takes a probability, such as 1e-6, and gives BED or FASTA, not bedGraph.")
    if masking and settings["measure"] != "log_ratio":
        raise ValueError("Masking uses the rank ratio, so --measure does not apply.")
    inputs = inputs._replace(options=inputs.options._replace(descriptions=scan_format == "fasta"))
    alphabet, batches = settle_stream(inputs.batches(), alphabet)
    scanner = _scanner(alphabet, masking, **settings)
    with atomic_output(output) as file, tqdm(unit=" letters", unit_scale=True, disable=None, leave=False) as progress:
        for records in batches:
            with naming_records(records):
                text = as_text(records.sequences)
                batch = encode(text, scanner.alphabet)
            coordinates = Coordinates(text, batch, scanner.alphabet)
            if masking:
                rows, starts, ends = low_complexity_intervals(scanner, batch, below or DEFAULT_BELOW, trim)
                write = write_masked if scan_format == "fasta" else write_intervals
                write(file, records, rows, *coordinates.of(rows, starts, ends))
            else:
                for rows, starts, ends, values in _graph(scanner, batch):
                    write_intervals(file, records, rows, *coordinates.of(rows, starts, ends), values)
            progress.update(batch.codes.size)


def _scanner(
    alphabet: str, masking: bool, window: int | None, step: int | None, n: int | None, **settings: Any
) -> Scanner:
    usual_window, usual_n = DEFAULT_SETTINGS[alphabet]
    window = usual_window if window is None else window
    if step is None:
        step = 1 if masking else window
    if n is None:
        n = 1 if settings["measure"] in KMER_MEASURES else usual_n
    return Scanner(get_alphabet(alphabet), window, step, n=n, **settings)


def _graph(scanner: Scanner, batch: Batch) -> Iterator[tuple[NDArray, ...]]:
    """bedGraph allows no overlap and no missing value, so an overlapping window stands for its middle step."""
    overlap = max(scanner.window - scanner.step, 0)
    for windows in scanner.scan(batch):
        rows, starts, ends, values = (column[~np.isnan(windows.values)] for column in windows)
        whole = ends - starts == scanner.window
        yield rows, starts + whole * (overlap // 2), ends - whole * (overlap - overlap // 2), values
