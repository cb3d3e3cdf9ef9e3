"""Forks, read-only installs and start-up."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sklearn_entropy

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and POSIX paths")


def python(code, **options):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, timeout=200, **options
    ).stdout


@posix_only
def test_works_after_a_fork():
    code = """
import multiprocessing
from sklearn_entropy import ShannonKmerFeaturizer
def work(_):
    return ShannonKmerFeaturizer(1, n_jobs=2).fit_transform(["ACGT" * 500] * 2000).sum()
before = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(before, *pool.map(work, range(2)))
"""
    assert python(code).split() == ["4000.0"] * 3


@posix_only
def test_works_with_nowhere_to_cache(tmp_path):
    package = tmp_path / "sklearn_entropy"
    shutil.copytree(Path(sklearn_entropy.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in [package, *(path for path in package.rglob("*") if path.is_dir())]:
        (folder / "__pycache__").touch()  # a file in the folder's place stops even root from writing
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA", "XDG"))}
    code = "import sklearn_entropy as s; print(s.__file__, s.ShannonKmerFeaturizer(1).fit_transform(['ACGT']))"
    printed = python(code, cwd=tmp_path, env={**environment, "HOME": "/dev/null/home"})
    assert printed.split() == [str(package / "__init__.py"), "[[2.]]"]
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_and_version_load_nothing_heavy(flag):
    code = f"""
import sys
from sklearn_entropy.cli import main
sys.argv = ["sklearn-entropy", "{flag}"]
try:
    main()
except SystemExit as stop:
    print(stop.code or 0, sorted({{"sklearn", "numba", "pandas"}} & set(sys.modules)))
"""
    assert python(code).splitlines()[-1] == "0 []"


def test_extras_load_only_on_use():
    code = "from sklearn_entropy import *; import sys; print({'torch', 'umap', 'catboost', 'dask'} & set(sys.modules))"
    assert python(code).strip() == "set()"
