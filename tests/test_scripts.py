"""The quick modes of the long benchmarks, and the examples."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def script(path, *arguments):
    return subprocess.run([sys.executable, ROOT / path, *arguments], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("name", "needs", "files"),
    [
        ("tsallis_paper", "catboost", [*(f"table_{i}.md" for i in range(2, 8)), "figure_1.png", "figure_2.png"]),
        ("rank_paper", "skorch", [f"table_{i}.md" for i in range(1, 5)]),
        ("entropy_classifier", "catboost", ["cross_validation.md", "automl.md", "ablation.md"]),
    ],
)
def test_quick_mode_writes_its_tables_and_resumes(tmp_path, name, needs, files):
    if not all(map(importlib.util.find_spec, (needs, "tabulate"))):
        pytest.skip(f"needs {needs} and tabulate")

    def run():
        printed = script(f"benchmarks/{name}.py", "--quick", "--jobs", "1", "--out", tmp_path)
        return printed, {path: path.stat().st_mtime_ns for path in tmp_path.rglob("output.pkl")}

    printed, steps = run()
    assert steps
    assert all((tmp_path / file).stat().st_size for file in files)
    assert run() == (printed, steps)


def test_quick_start():
    assert float(script("examples/plot_quick_start.py").split()[-1]) > 0.9
