"""What the parsers hand on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

Record = tuple[str, str, str | None]  # id, sequence, label

BATCH_LETTERS = 1 << 22
RECORD_OVERHEAD = 64  # bounds the number of very short records in a batch


class Records(NamedTuple):
    """Consecutive records of one file."""

    path: str
    ids: list[str]
    sequences: list[str]
    labels: list[str | None]
    size: int = 0  # letters, plus an overhead for each record


def record_id(header: str) -> str:
    return header.split(None, 1)[0] if header else ""


def batched(path: str, records: Iterable[Record], letters: int) -> Iterator[Records]:
    ids: list[str] = []
    sequences: list[str] = []
    labels: list[str | None] = []
    size = 0
    for name, sequence, label in records:
        ids.append(name)
        sequences.append(sequence)
        labels.append(label)
        size += len(sequence) + RECORD_OVERHEAD
        if size >= letters:
            yield Records(path, ids, sequences, labels, size)
            ids, sequences, labels, size = [], [], [], 0
    if ids:
        yield Records(path, ids, sequences, labels, size)
