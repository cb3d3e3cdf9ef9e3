"""What a file's name says."""

from pathlib import Path

COMPRESSION_SUFFIXES = (".gz", ".bgz", ".bz2", ".xz", ".zst")
FASTA_SUFFIXES = (".fasta", ".fa", ".fna", ".faa", ".fas")


def uncompressed_name(path: str) -> Path:
    name = Path(path)
    return name.with_suffix("") if name.suffix.lower() in COMPRESSION_SUFFIXES else name
