"""What the long benchmarks share: options, resuming and figures."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from harness import RESULTS, report
from joblib import Memory, Parallel, delayed
from matplotlib import pyplot as plt
from tqdm import tqdm


class Run:
    """Each finished step is cached under the output folder, so an interrupted run resumes by itself."""

    def __init__(self, name: str, description: str | None, *options: tuple[str, str]) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--quick", action="store_true", help="a check of the script on little data, not a result")
        parser.add_argument("--jobs", type=int, default=-1, help="processes (default: all cores)")
        parser.add_argument("--out", type=Path, help="the folder for tables, figures and cached steps")
        for flag, text in options:
            parser.add_argument(flag, help=text)
        self.args = parser.parse_args()
        self.quick: bool = self.args.quick
        self.folder: Path = self.args.out or RESULTS / (f"{name}_quick" if self.quick else name)
        self.memory = Memory(self.folder / "cache", verbose=0)

    def map(self, step: Callable[..., Any], arguments: Iterable[tuple]) -> list[Any]:
        cached, arguments = self.memory.cache(step), list(arguments)
        results = Parallel(self.args.jobs, return_as="generator")(delayed(cached)(*each) for each in arguments)
        return list(tqdm(results, step.__name__, len(arguments), mininterval=10))

    def table(self, name: str, rows: Any, digits: str = ".3f") -> None:
        report(name, rows, digits, self.folder)

    def figure(self, name: str) -> None:
        plt.savefig(self.folder / f"{name}.png", dpi=100)
        plt.close()
