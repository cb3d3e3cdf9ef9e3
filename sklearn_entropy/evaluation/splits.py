"""The train and test rows that every pair shares."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import RepeatedStratifiedKFold, StratifiedShuffleSplit, check_cv
from sklearn.utils.metadata_routing import get_routing_for_object

Split = tuple[NDArray[np.intp], NDArray[np.intp]]
TEST_SHARE = 0.3


def make_splits(y: NDArray, groups: NDArray[np.int64], cv: Any, n_repeats: int, seed: int) -> list[Split]:
    """No group is ever on both sides of a split."""
    if isinstance(cv, str) and cv != "holdout":
        raise ValueError(f"cv must be a number of folds, 'holdout' or a splitter. Got {cv!r}.")
    if isinstance(cv, str | Integral):
        splits = _stratified(y, groups, cv, n_repeats, seed)
    elif n_repeats != 1:
        raise ValueError("n_repeats needs cv to be a number or 'holdout'. Use a repeating splitter instead.")
    else:
        splitter = check_cv(cv, y, classifier=True)
        wanted = {"groups": groups} if get_routing_for_object(splitter).consumes("split", ["groups"]) else {}
        # A splitter that ignores groups keeps its test rows, and loses their copies from training.
        splits = [
            (np.asarray(train)[~np.isin(groups[train], groups[test])], np.asarray(test))
            for train, test in splitter.split(y, y, **wanted)
        ]
    if not splits or any(np.unique(y[train]).size < 2 or not test.size for train, test in splits):
        raise ValueError(
            "A split has no test rows, or fewer than two classes to train on. Use fewer folds or smaller groups."
        )
    return splits


def groups_by_class(y: NDArray, groups: NDArray[np.int64]) -> dict[Any, int]:
    return {label: np.unique(groups[y == label]).size for label in np.unique(y).tolist()}


def _deal(y: NDArray, groups: NDArray[np.int64], shares: NDArray, rng: np.random.Generator) -> NDArray[np.intp]:
    """Each row's part. A group goes to the part that is furthest below its share of the group's classes.

    StratifiedGroupKFold takes groups in order of size, so its repeats can all be the same split.
    """
    labels = np.unique(y, return_inverse=True)[1]
    members = np.zeros((groups.max() + 1, labels.max() + 1))
    np.add.at(members, (groups, labels), 1)
    sizes, weights = members.sum(axis=1), members / members.sum(axis=0)
    filled, rows, part_of = (
        np.zeros((shares.size, members.shape[1])),
        np.zeros(shares.size),
        np.zeros(sizes.size, np.intp),
    )
    order = np.argsort(-sizes * rng.lognormal(size=sizes.size))  # large groups come early, mostly
    for group in order[: np.count_nonzero(sizes)]:
        part = part_of[group] = ((filled @ weights[group] + 1e-15 * rows) / shares).argmin()
        filled[part] += weights[group]
        rows[part] += sizes[group]
    return part_of[groups]


def _stratified(y: NDArray, groups: NDArray[np.int64], cv: Any, n_repeats: int, seed: int) -> list[Split]:
    holdout, sizes = cv == "holdout", groups_by_class(y, groups)
    if not holdout and cv < 2:
        raise ValueError(f"cv must be at least 2 folds. Got {cv}.")
    smallest = min(sizes, key=sizes.__getitem__)
    if sizes[smallest] < (2 if holdout else cv):
        advice = (
            f"Use cv={sizes[smallest]} or fewer" if sizes[smallest] > 1 else "No split can both train on it and test it"
        )
        raise ValueError(
            f"Class {smallest!r} is too small for cv={cv!r}: its {np.sum(y == smallest)} sequence(s) form "
            f"{sizes[smallest]} independent group(s). {advice}. Or drop the class, or group more loosely."
        )
    if np.unique(groups).size == groups.size:
        if holdout:
            return list(StratifiedShuffleSplit(n_repeats, test_size=TEST_SHARE, random_state=seed).split(y, y))
        return list(RepeatedStratifiedKFold(n_splits=cv, n_repeats=n_repeats, random_state=seed).split(y, y))
    rng, tests = np.random.default_rng(seed), {}
    for _ in range(n_repeats):
        parts = _deal(y, groups, np.array([1 - TEST_SHARE, TEST_SHARE]) if holdout else np.ones(cv), rng)
        for part in [1] if holdout else range(cv):
            tests[(parts == part).tobytes()] = parts == part  # the same split twice would narrow the interval
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests.values()]
