"""How this package compiles with numba."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

# An unsigned index spares numba's test for negative ones, which matters in the hottest loops.
index: Any = np.uintp
signed: Any = np.int64


def kernel(function: Callable[..., Any], allocates: bool = True) -> Callable[..., Any]:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": allocates}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # no writable cache folder: compile in each process
        return numba.njit(function, **options)


def lean_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel that may not allocate, and so spends nothing on counting references in its loops."""
    return kernel(function, allocates=False)


def helper(function: Callable[..., Any], forceinline: bool = False) -> Callable[..., Any]:
    """Compile a function that only kernels call. It may not allocate, and so counts no references."""
    options: dict[str, Any] = {
        "_nrt": False,
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "forceinline": forceinline,
    }
    return numba.njit(function, error_model="numpy", **options)


def splice(function: Callable[..., Any]) -> Callable[..., Any]:
    """A large helper with one caller, pasted into it. Numba would otherwise optimise all that it calls once more."""
    return numba.njit(function, inline="always")


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """A helper so small that passing its arrays would cost more than its work."""
    return helper(function, forceinline=True)
