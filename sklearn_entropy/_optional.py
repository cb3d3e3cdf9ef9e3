"""Import optional dependencies on use."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import ``module``, or raise an ImportError that gives the command that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {error.name or module}, from the extra sklearn-entropy[{extra}]. "
            f'In your clone of sklearn-entropy, run: pip install ".[{extra}]"'
        ) from error
