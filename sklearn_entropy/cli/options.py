"""Options that several subcommands take."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, BadParameter, Option


class Alphabet(StrEnum):
    auto = "auto"
    dna = "dna"
    protein = "protein"


class TableFormat(StrEnum):
    csv = "csv"
    tsv = "tsv"
    parquet = "parquet"


def _check_jobs(jobs: int) -> int:
    if jobs == 0:
        raise BadParameter("use 1 or more, or -1 for all cores.")
    return jobs


FILES_HELP = "FASTA, FASTQ or table files, plain or compressed. Write LABEL=FILE to set the label."

Files = Annotated[list[str], Argument(metavar="FILE", help=FILES_HELP, show_default=False)]
Output = Annotated[str | None, Option("--output", "-o", help="The file to write. [default: standard output]")]
Format = Annotated[TableFormat | None, Option("--format", help="[default: from the output's name, else csv]")]
Jobs = Annotated[int, Option("--jobs", "-j", callback=_check_jobs, help="Parallel jobs; -1 uses all cores.")]
Seed = Annotated[int, Option(help="The random seed.")]
AlphabetChoice = Annotated[Alphabet, Option(help="dna covers RNA.")]
Column = Annotated[str | None, Option(help="Name this column of a table. [default: found by its usual names]")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook to read.")]


def words(values: list[str]) -> list[str]:
    """Read an option that may be repeated, or hold values between commas."""
    return [word.strip() for listed in values for word in listed.split(",")]


def numbers(name: str, values: list[str], kind: type = float) -> list[float]:
    try:
        return list(map(kind, words(values)))
    except ValueError:
        raise ValueError(f"{name} takes numbers, such as 2 or 1,2,4. Got {' '.join(values)}") from None
