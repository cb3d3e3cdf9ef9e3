"""Time and peak memory of the commands on simulated files of real size. It needs 2 GB of temporary disk."""

import tempfile
from functools import partial
from pathlib import Path

from harness import COMMAND, best_time, measure_process, random_sequences, report, run_parts
from xopen import xopen

from sklearn_entropy import RenyiKmerFeaturizer, read_sequences


def write_records(path: Path, n: int, length: int) -> Path:
    with xopen(path, "w", threads=0, compresslevel=1) as file:
        at_once = 10**7 // length
        for first in range(0, n, at_once):
            for i, sequence in enumerate(random_sequences(min(at_once, n - first), length, seed=first), first):
                file.write(
                    f"@r{i}\n{sequence}\n+\n{'I' * length}\n" if ".fastq" in path.suffixes else fasta(f"r{i}", sequence)
                )
    return path


def fasta(name: str, sequence: str) -> str:
    return f">{name}\n" + "".join(sequence[i : i + 80] + "\n" for i in range(0, len(sequence), 80))


def write_chromosome(path: Path, length: int) -> Path:
    """A twentieth of it is runs of N."""
    pieces = random_sequences(10, length * 19 // 200)
    path.write_text(fasta("chr", "".join(piece + "N" * (length // 200) for piece in pieces)))
    return path


def streaming() -> None:
    cases = [
        (
            "24,815 genomes of 11 kb, gzipped FASTA",
            "x.fasta.gz",
            partial(write_records, length=11_000),
            24_815,
            "features",
            "out.parquet",
        ),
        (
            "5 million reads of 150 nt, FASTQ",
            "x.fastq",
            partial(write_records, length=150),
            5_000_000,
            "features",
            "out.parquet",
        ),
        ("one 100 Mb chromosome", "x.fasta", write_chromosome, 10**8, "features", "out.csv"),
        ("one 100 Mb chromosome", "x.fasta", write_chromosome, 10**8, "scan", "out.bed"),
    ]
    rows = []
    for name, file, write, size, command, output in cases:
        with tempfile.TemporaryDirectory() as folder:
            runs = [
                measure_process(*COMMAND, command, write(Path(folder, file), n), "-o", Path(folder, output))
                for n in (size // 100, size // 10_000, size // 10, size)  # the first run may compile
            ]
        _, (start_up, _), (tenth, _), (seconds, peak) = runs
        growth = {
            "against a tenth (goal 12)": seconds / tenth,
            "the same, start-up aside": (seconds - start_up) / (tenth - start_up),
        }
        rows.append({"simulated input": name, "command": command, "s": seconds, "peak MB": round(peak), **growth})
    report("real_size", rows, ".1f")


def overhead() -> None:
    rows = []
    for n, length in ((1_000_000, 150), (200_000, 1000), (20_000, 11_000)):
        with tempfile.TemporaryDirectory() as folder:
            files = (
                write_records(Path(folder, "tiny.fasta"), 1, length),
                write_records(Path(folder, "x.fasta"), n, length),
            )
            start_up, whole = (
                min(measure_process(*COMMAND, "features", file, "-o", Path(folder, "out.parquet"))[0] for _ in range(2))
                for file in files
            )
            sequences = read_sequences(files[1]).sequence.tolist()
        alone = best_time(partial(RenyiKmerFeaturizer().fit(sequences[:9]).transform, sequences))
        rows.append(
            {
                "simulated FASTA": f"{n:,} x {length:,} nt",
                "start-up, s": start_up,
                "the rest of the command": whole - start_up,
                "transform alone": alone,
                "ratio (goal 2)": (whole - start_up) / alone,
            }
        )
    report("command_overhead", rows, ".2f")


if __name__ == "__main__":
    run_parts(__doc__, streaming, overhead)
