"""The one encoder: it applies every rule about letters, for every estimator and command."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._jit import helper, index, lean_kernel
from .alphabets import DNA, IGNORED, SPECIAL, STOP, Alphabet, detect_alphabet, get_alphabet
from .containers import SequenceError

MAX_LENGTH = 1_000_000_000  # both strands must fit in 32-bit positions
BATCH_CHARACTERS = 1 << 20
ROW_OVERHEAD = 16  # keeps a batch of very short rows from growing without bound


class Batch(NamedTuple):
    """Row ``i`` is ``codes[offsets[i]:offsets[i + 1]]``."""

    codes: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def row(self, row: int) -> NDArray[np.uint8]:
        return self.codes[self.offsets[row] : self.offsets[row + 1]]


class Text(NamedTuple):
    """Consecutive rows that are not yet encoded, and where they stand in the user's input."""

    rows: list[str]
    lengths: NDArray[np.int64]
    first_row: int = 0


def as_text(rows: list[str]) -> Text:
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    if len(rows) and lengths.max() > MAX_LENGTH:
        raise SequenceError(int(lengths.argmax()), f"is longer than the limit of {MAX_LENGTH:,} letters.")
    return Text(rows, lengths)


def split(rows: list[str], characters: int = BATCH_CHARACTERS) -> list[Text]:
    """Cut the rows into runs of about this many characters. There is always at least one run."""
    lengths = as_text(rows).lengths
    run_of_row = np.cumsum(lengths + ROW_OVERHEAD) // characters
    cuts = [0, *(np.flatnonzero(run_of_row[1:] != run_of_row[:-1]) + 1).tolist(), len(rows)]
    return [Text(rows[a:b], lengths[a:b], a) for a, b in pairwise(cuts)]


def choose_alphabet(rows: list[str], alphabet: str) -> Alphabet:
    """Resolve ``"auto"`` from all rows together."""
    return detect_alphabet(_byte_counts(rows)) if alphabet == "auto" else get_alphabet(alphabet)


def settle_alphabet(rows: list[str], alphabet: str, refuse_ambiguous: bool = False) -> Alphabet:
    """Choose the alphabet, and check every row against it."""
    texts = split(rows)
    raws = (_as_bytes(text.rows) for text in texts)
    if alphabet in ("auto", "dna") and all(_encode_plain_bases(raw, np.empty_like(raw)) for raw in raws):
        return DNA  # the usual case needs one pass, not two
    settled = choose_alphabet(rows, alphabet)
    for text in texts:
        encode(text, settled, refuse_ambiguous)
    return settled


def encode(text: Text, alphabet: Alphabet, refuse_ambiguous: bool = False) -> Batch:
    raw = _as_bytes(text.rows)
    codes, offsets = np.empty(raw.size, np.uint8), np.zeros(len(text.rows) + 1, np.int64)
    if alphabet is DNA and _encode_plain_bases(raw, codes):
        np.cumsum(text.lengths, out=offsets[1:])
        return Batch(codes, offsets)
    stop_code = len(alphabet.letters) - 1
    refused_from = alphabet.size if refuse_ambiguous else SPECIAL
    row, position = _encode(raw, text.lengths, alphabet.code_of_byte, stop_code, refused_from, codes, offsets)
    if row >= 0:
        character = text.rows[row][position]
        cause = (
            "an ambiguity code, and ambiguous='raise'."
            if character.isascii() and character.upper() in alphabet.ambiguous
            else f"not in the {alphabet.name} alphabet ({alphabet.letters}). Correct it, or set the alphabet."
        )
        raise SequenceError(
            text.first_row + row,
            f"has {character!r} at position {position} (counting from 0), which is {cause}",
        )
    return Batch(codes[: offsets[-1]], offsets)


def decode(codes: NDArray[np.uint8], starts: NDArray, ends: NDArray, alphabet: Alphabet) -> list[str]:
    """The letters of each range, in upper case and with T for U."""
    view, letters = codes.data, alphabet.letters.encode().ljust(256)
    return [bytes(view[a:b]).translate(letters).decode() for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]


def letter_positions(sequence: str, alphabet: Alphabet) -> NDArray[np.intp]:
    """Where each encoded letter stands in the text, which may also hold gaps and white space."""
    return np.flatnonzero(alphabet.code_of_byte[_as_bytes([sequence])] != IGNORED)


def _as_bytes(rows: list[str]) -> NDArray[np.uint8]:
    """One byte for each character, so that positions in messages are the user's."""
    joined = "".join(rows)
    if not joined.isascii():
        joined = re.sub(r"\s", " ", joined)
    return np.frombuffer(joined.encode("ascii", "replace"), np.uint8)


def _byte_counts(rows: list[str]) -> NDArray[np.int64]:
    counts = np.zeros(256, np.int64)
    for text in split(rows):
        _count_bytes(_as_bytes(text.rows), counts)
    return counts


@lean_kernel
def _count_bytes(raw: NDArray, counts: NDArray) -> None:
    for byte in raw:
        counts[byte] += 1


@lean_kernel
def _encode_plain_bases(raw: NDArray, codes: NDArray) -> bool:
    """The usual case, in arithmetic that vectorises: bits 1 to 3 of A, C, G and T or U give 0 to 3."""
    others = np.uint8(0)
    for i in range(raw.size):
        upper = np.uint8(raw[i] & 0xDF)
        others = np.uint8(others | ((upper != 65) & (upper != 67) & (upper != 71) & (upper != 84) & (upper != 85)))
        codes[i] = ((upper >> 1) ^ (upper >> 2)) & 3
    return others == 0


@lean_kernel
def _encode(
    raw: NDArray,
    lengths: NDArray,
    code_of_byte: NDArray,
    stop_code: int,
    refused_from: int,
    codes: NDArray,
    offsets: NDArray,
) -> tuple[int, int]:
    """Fill ``codes`` and ``offsets``. Return the row and position of the first refused character, or -1."""
    read = 0
    for row in range(lengths.size):
        start, length = offsets[row], lengths[row]
        seen = 0
        for i in range(length):
            code = code_of_byte[raw[index(read + i)]]
            codes[index(start + i)] = code
            seen |= code
        if seen >= refused_from:
            length = _squeeze(codes, start, length, stop_code, refused_from)
            if length < 0:
                return row, ~length
        read += lengths[row]
        offsets[row + 1] = start + length
    return -1, -1


@helper
def _squeeze(codes: NDArray, start: int, length: int, stop_code: int, refused_from: int) -> int:
    """Drop ignored characters and final stops. Return the new length, or ``~position`` of a fault."""
    while length and STOP <= codes[start + length - 1] <= IGNORED:
        length -= 1
    kept = 0
    for i in range(length):
        code = stop_code if codes[start + i] == STOP else codes[start + i]
        if code != IGNORED:
            if code >= refused_from:
                return ~i
            codes[start + kept] = code
            kept += 1
    return kept
