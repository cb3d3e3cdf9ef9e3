"""The input files of a command, as a stream of batches."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple, Self

from ..encoding.containers import SequenceError
from ..encoding.encoder import choose_alphabet
from ..io.reading import Source, check_sources, stream
from ..io.records import BATCH_LETTERS, Records
from ..io.tables import TableOptions


class OneClassError(ValueError):
    """There is nothing to tell apart."""


class Inputs(NamedTuple):
    sources: list[Source]
    options: TableOptions

    @classmethod
    def parse(cls, arguments: list[str], options: TableOptions, *outputs: str | None) -> Self:
        """Read ``FILE`` and ``LABEL=FILE`` arguments, and make sure that no output would replace one."""
        sources = [_source(argument) for argument in arguments]
        check_sources(sources, options)
        for output in outputs:
            if output and os.path.isfile(output) and any(p != "-" and os.path.samefile(p, output) for p, _ in sources):
                raise ValueError(f"{output} is an input too. Write to another file.")
        return cls(sources, options)

    def batches(self, letters: int = BATCH_LETTERS) -> Iterator[Records]:
        for source in self.sources:
            yield from stream(source, self.options, letters)


def _source(argument: str) -> Source:
    label, equals, path = argument.partition("=")
    if not equals or not label or os.path.exists(argument):
        return Source(argument)
    return Source(os.path.expanduser(path), label)


def labelled_records(inputs: Inputs) -> list[Records]:
    """Read everything, for training."""
    batches = list(inputs.batches())
    for records in batches:
        if None in records.labels:
            raise ValueError(f"{records.path}: record {records.ids[records.labels.index(None)]} has no label.")
    if len(labels := {label for records in batches for label in records.labels}) < 2:
        raise OneClassError(
            f"All training records are of one class, {labels.pop()!r}. Give one file for each class, or a label column."
        )
    return batches


def columns(batches: list[Records]) -> tuple[list[str], list[str | None]]:
    """All sequences, and their labels."""
    return [s for records in batches for s in records.sequences], [y for records in batches for y in records.labels]


def settle_stream(batches: Iterator[Records], alphabet: str) -> tuple[str, Iterator[Records]]:
    """Resolve "auto" from the first batch's worth of records, and return the whole stream again."""
    head: deque[Records] = deque()
    size = 0
    while size < BATCH_LETTERS and (records := next(batches, None)):
        head.append(records)
        size += records.size
    settled = choose_alphabet([sequence for records in head for sequence in records.sequences], alphabet)
    return settled.name, chain((head.popleft() for _ in range(len(head))), batches)


@contextmanager
def naming_records(*batches: Records) -> Iterator[None]:
    """Report a faulty sequence by its file and id, since its row in a batch means nothing to the user."""
    try:
        yield
    except SequenceError as error:
        path, name = [(records.path, name) for records in batches for name in records.ids][error.row]
        raise ValueError(f"{path}: record {name} {error.problem}") from error
