"""Turn whatever holds the user's sequences into a list of ``str``."""

from collections.abc import Mapping, Set
from os import PathLike
from typing import Any

WHAT_TO_PASS = "Pass a list, array, Series or one-column frame of sequences (str, bytes, Seq or SeqRecord)."


class SequenceError(ValueError):
    """A fault in one sequence. ``row`` lets a caller name the record in its own terms."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(row, problem)
        self.row, self.problem = row, problem

    def __str__(self) -> str:
        return f"The sequence in row {self.row} {self.problem}"


def as_strings(X: Any) -> list[str]:
    """Return the rows of ``X`` as strings. ``X`` is never changed."""
    rows = _as_list(X)
    if set(map(type, rows)) <= {str}:
        return rows
    return [_as_string(value, row) for row, value in enumerate(rows)]


def _as_list(X: Any) -> list[Any]:
    if isinstance(X, list):
        return X
    if isinstance(X, str | bytes | bytearray) or _is_biopython_sequence(X):
        raise ValueError("X is a single string. Pass a list of sequences, such as [sequence], or read_sequences(path).")
    if isinstance(X, Mapping | Set | PathLike) or not hasattr(X, "__iter__"):
        raise ValueError(f"X is of type {type(X).__name__}. {WHAT_TO_PASS}")
    shape = getattr(X, "shape", None)
    if shape is not None and len(shape) != 1:
        if len(shape) != 2 or shape[1] != 1:
            raise ValueError(f"X has shape {shape}. Pass only the column of sequences, such as X['sequence'].")
        X = X.iloc[:, 0] if hasattr(X, "iloc") else X[:, 0]
    return X.tolist() if hasattr(X, "tolist") else list(X)


def _is_biopython_sequence(value: Any) -> bool:
    return any(cls.__name__ in ("Seq", "MutableSeq", "SeqRecord") for cls in type(value).__mro__)


def _as_string(value: Any, row: int) -> str:
    if _is_biopython_sequence(value):
        value = getattr(value, "seq", value)
        value = bytes(value) if getattr(value, "defined", False) else None
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bytes | bytearray):
        return value.decode("latin-1")
    missing = value is None or str(value) in ("nan", "<NA>")
    found = "missing" if missing else f"not text but {type(value).__name__} {str(value)[:20]}"
    raise SequenceError(row, f"is {found}. {WHAT_TO_PASS}")
