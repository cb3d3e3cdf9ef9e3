"""Caches for work that a grid search would otherwise repeat in every fold."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

MOST_ANSWERS = 200_000


def once(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compute each result once in a process, even if several threads ask together."""
    return cached({}, condition=threading.Condition())(function)


def remember_answers(function: Callable[..., NDArray[np.float64]]) -> Callable[..., NDArray[np.float64]]:
    """Cache ``function(keys, *setting)`` key by key, since the tables behind the answers are too large to keep."""
    known: LRUCache[Hashable, dict[int, float]] = LRUCache(MOST_ANSWERS, getsizeof=len)
    lock = threading.Lock()

    @wraps(function)
    def answer(keys: NDArray[np.int64], *setting: Hashable) -> NDArray[np.float64]:
        distinct, inverse = np.unique(keys, return_inverse=True)
        with lock:
            answers = known.get(setting, {})
        if new := [key for key in distinct.tolist() if key not in answers]:
            answers = answers | dict(zip(new, function(np.array(new), *setting).tolist(), strict=True))
            if len(answers) <= MOST_ANSWERS:
                with lock:
                    known[setting] = answers
        return np.array([answers[key] for key in distinct.tolist()])[inverse]

    return answer
