import ast
from pathlib import Path

import sklearn_entropy

ROOT = Path(sklearn_entropy.__file__).parent
STAGES = [
    "io",
    "encoding",
    "kernels",
    "ranks",
    "profiles",
    "datasets",
    "estimators",
    "cnn",
    "evaluation",
    "plot",
    "cli",
]


def imports(stage):
    for path in (ROOT / stage).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level != 1:
                yield (node.module or "").split(".")[0]
            elif isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names if alias.name != "io")


def test_imports_go_one_way():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(STAGES)
    for i, stage in enumerate(STAGES):
        assert not set(imports(stage)) & set(STAGES[i + 1 :]), stage


def test_numerics_know_neither_text_nor_scikit_learn():
    assert not {*imports("kernels"), *imports("ranks")} & {"sklearn", "pandas", "encoding", "io"}
