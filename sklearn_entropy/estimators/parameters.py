"""Parameter constraints. Only this module imports from scikit-learn's private validation."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils._param_validation import HasMethods, Interval, InvalidParameterError, StrOptions

__all__ = ["HasMethods", "Interval", "InvalidParameterError", "as_vector", "integer", "one_of", "real"]


def integer(least: int | None, most: int | None = None) -> Interval:
    return Interval(Integral, least, most, closed="left" if most is None else "right" if least is None else "both")


def real(least: float, most: float | None = None) -> Interval:
    return Interval(Real, least, most, closed="left" if most is None else "both")


def one_of(*options: str) -> StrOptions:
    return StrOptions(set(options))


def as_vector(name: str, value: Any, least: float, most: float, dtype: type = np.int64) -> NDArray:
    """Check a parameter that is one number or a list of them, and return it as an array."""
    kind, noun = (Integral, "an integer") if dtype is np.int64 else (Real, "a number")
    values = list(value) if np.iterable(value) else [value]
    if not values or not all(isinstance(v, kind) and least <= v <= most for v in values):  # type: ignore[operator]
        raise InvalidParameterError(
            f"The {name!r} parameter must be {noun} from {least} to {most}, or a list of them. Got {value!r}."
        )
    return np.array(values, dtype=dtype)
