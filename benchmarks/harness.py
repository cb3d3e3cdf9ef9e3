"""What the benchmark scripts share: timing, inputs and report tables."""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sklearn_entropy import read_sequences
from sklearn_entropy.datasets.fetch import fetch_file
from sklearn_entropy.datasets.registry import remote_files

RESULTS = Path(__file__).parent / "results"
COMMAND = [sys.executable, "-m", "sklearn_entropy"]


def best_time(function: Callable[[], Any], seconds: float = 1.0) -> float:
    """The best of at least two calls, repeated for about this long. The first call may compile."""
    times: list[float] = []
    while len(times) < 2 or sum(times[1:]) < seconds:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def measure_process(*command: str | Path) -> tuple[float, float]:
    """Run a command. Return its wall seconds and its peak resident memory in MB."""
    # A small go-between, since a child's peak starts from the size of the process that spawned it.
    watcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    seconds, peak = subprocess.check_output([sys.executable, "-c", watcher, *map(str, command)]).split()
    return float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def random_sequences(n: int, length: int, letters: str = "ACGT", seed: int = 0, p: Any = None) -> list[str]:
    """Simulated sequences of independent letters."""
    rng = np.random.default_rng(seed)
    pool = np.frombuffer(letters.encode(), np.uint8)
    drawn = (
        pool[rng.integers(len(pool), size=n * length, dtype=np.uint8)]
        if p is None
        else rng.choice(pool, n * length, p=p)
    )
    text = drawn.tobytes().decode()
    return [text[i : i + length] for i in range(0, len(text), length)]


def reference_genome() -> str:
    """Staphylococcus aureus NCTC 8325, 2.8 Mb."""
    return read_sequences(fetch_file(remote_files()["reference"][1])).sequence[0]


def report(name: str, rows: Any, digits: str = ".3g", folder: Path = RESULTS) -> None:
    """Print a table, and save it as Markdown."""
    table = pd.DataFrame(rows).astype(object).replace({np.nan: None})
    text = table.to_markdown(index=False, floatfmt=digits, missingval="")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.md").write_text(text + "\n", encoding="utf-8")
    print(f"\n{name}\n\n{text}", flush=True)


def run_parts(description: str | None, *parts: Callable[[], None]) -> None:
    """Run the parts named on the command line, or all of them."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(part.__name__ for part in parts)}")
    by_name = {part.__name__: part for part in parts}
    for name in parser.parse_args().parts or by_name:
        by_name[name]()
