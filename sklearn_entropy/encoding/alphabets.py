"""The alphabets, and how one is chosen for a set of sequences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

IGNORED_CHARACTERS = " \t\n\r\v\f-."
# Codes of characters that are not letters. Each has the SPECIAL bit, so one test finds them all.
SPECIAL, STOP, IGNORED, INVALID = 64, 65, 66, 67


@dataclass(frozen=True)
class Alphabet:
    """The standard letters have codes ``0..size-1``. The ambiguity codes follow, with ``*`` last."""

    name: str
    standard: str
    ambiguous: str
    complements: str = ""

    @property
    def size(self) -> int:
        return len(self.standard)

    @property
    def letters(self) -> str:
        return self.standard + self.ambiguous

    @cached_property
    def code_of_byte(self) -> NDArray[np.uint8]:
        table = np.full(256, INVALID, dtype=np.uint8)
        table[list(IGNORED_CHARACTERS.encode())] = IGNORED
        for code, letter in enumerate(self.letters):
            table[[ord(letter), ord(letter.lower())]] = code
        if "U" not in self.letters:
            table[list(b"Uu")] = table[ord("T")]
        table[ord("*")] = STOP
        return table

    def group_codes(self, groups: Sequence[str]) -> NDArray[np.uint8]:
        """The number of each code's group. Codes in no group get ``len(groups)``."""
        number_of = {letter: number for number, group in enumerate(groups) for letter in group}
        return np.array([number_of.get(letter, len(groups)) for letter in self.letters], dtype=np.uint8)

    def complement_codes(self, canonical: bool) -> NDArray[np.uint8]:
        """The code of each letter's complement, or an empty array if strands are kept apart."""
        if canonical and not self.complements:
            raise ValueError("canonical=True merges reverse complements, but the alphabet is protein.")
        return np.array([self.letters.index(c) for c in self.complements if canonical], dtype=np.uint8)


DNA = Alphabet("dna", "ACGT", "RYSWKMBDHVN*", complements="TGCAYRSWMKVHDBN*")
PROTEIN = Alphabet("protein", "ACDEFGHIKLMNPQRSTVWY", "BJOUXZ*")
# Aliphatic, aromatic, positive, negative, polar, small or kinked, and cysteine.
RESIDUE_GROUPS = ("ILMV", "FWY", "KR", "DE", "HNQST", "AGP", "C")
ALPHABETS = {alphabet.name: alphabet for alphabet in (DNA, PROTEIN)}


def get_alphabet(name: str) -> Alphabet:
    if name not in ALPHABETS:
        raise ValueError(f"alphabet must be 'dna' (which covers RNA) or 'protein', not {name!r}.")
    return ALPHABETS[name]


def detect_alphabet(byte_counts: NDArray[np.int64]) -> Alphabet:
    """Choose the alphabet from the character counts of all rows together."""

    def count(letters: str) -> int:
        return int(byte_counts[list((letters + letters.lower()).encode())].sum())

    bases, iupac, protein_only = count("ACGTUN"), count("RYSWKMBDHV"), count("EFIJLOPQZ")
    if protein_only:
        # DNA with a few stray letters must fail as DNA, not pass as a strange protein.
        return DNA if bases >= 0.9 * (bases + iupac + protein_only) else PROTEIN
    # A surplus of K, R, W and the like is a peptide, unless all four bases and B are among them.
    return DNA if bases >= iupac or all(map(count, ("A", "C", "G", "TU", "B"))) else PROTEIN
