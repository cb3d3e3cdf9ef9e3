"""``compare``: every pair of features and classifier on the same splits."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import ParameterGrid
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from ..encoding.alphabets import Alphabet
from ..encoding.containers import as_strings
from ..encoding.copies import copy_groups
from ..encoding.encoder import settle_alphabet
from ..estimators.labels import encode_labels
from .catalogue import CLASSIFIERS, CONTROLS, DEFAULT_CLASSIFIERS, DEFAULT_FEATURES, FEATURES, resolve, takes_sequences
from .folds import Data, Outcome, evaluate_fold
from .metrics import METRICS, summarise_folds
from .similarity import similarity_groups
from .splits import Split, groups_by_class, make_splits

INNER_FOLDS = 3
NO_FEATURES, RAW = "none", "sequences"


def compare(
    X: Any,
    y: Any,
    features: Any = DEFAULT_FEATURES,
    classifiers: Any = DEFAULT_CLASSIFIERS,
    cv: Any = 5,
    *,
    n_repeats: int = 1,
    groups: Any = "identical",
    similarity: float = 0.5,
    param_grid: Any = None,
    pos_label: Any = None,
    controls: bool = True,
    alphabet: str = "auto",
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Cross-validate every pair of features and classifier on the same splits.

    Everything that learns, scaling and the choice of parameters included, sees training rows only.

    Parameters
    ----------
    X : list, array, Series or one-column frame of sequences
        The sequences.
    y : array-like
        Their labels.
    features : name, transformer, or a list or dict of them
        The names are "tsallis", "renyi", "shannon", "rank_ratio" and "svd" (the default), "umap",
        "length" and "composition". The keys of a dict name the rows of the result.
    classifiers : name, estimator, or a list or dict of them
        The names are "gaussian_nb", "random_forest" and "entropy_classifier" (the default), "bagging",
        "mlp", "catboost" and "cnn". One that takes raw sequences runs once, with no features.
    cv : int, "holdout" or splitter, default=5
        Stratified folds, a stratified 70/30 split, or any scikit-learn splitter.
    n_repeats : int, default=1
        Repeat the folds or the hold-out with new shuffles.
    groups : "identical", "similarity", array-like or None, default="identical"
        What stays on one side of every split: identical sequences (on either strand), near copies too, or
        your own groups too. None splits rows freely. A splitter that ignores groups loses its test rows' copies from
        its training rows.
    similarity : float, default=0.5
        The share of its 16-mers (protein: 5-mers) that a sequence must share with a near copy.
    param_grid : dict or list of dicts, optional
        Such as ``{"q": [0.5, 2, 4]}`` or ``{"T": [22, 98], "n": [1, 2]}``. Features, and classifiers of
        raw sequences, that have these parameters search them by accuracy in 3 folds of each training fold.
    pos_label : label, optional
        The class that recall and F1 are for. The labels of a fetched data set know their own. Otherwise
        both are macro averages.
    controls : bool, default=True
        Add the majority class, length alone and letter composition.
    alphabet : {"auto", "dna", "protein"}, default="auto"
        Settled once for all folds.
    random_state : int, RandomState or None, default=0
        Seeds the splits, and every estimator that has no seed.
    n_jobs : int, optional
        Folds to run at once, in processes or on the active joblib backend.
    progress : bool, optional
        Show a progress bar. By default, only on a terminal.

    Returns
    -------
    pandas.DataFrame
        One row for each pair: ``features``, ``classifier``, ``control``, and the means of ``accuracy``,
        ``balanced_accuracy``, ``recall``, ``f1``, ``auc``, ``mcc`` and ``fit_time``. Each metric also has
        ``_std``, a corrected 95% interval from ``_low`` to ``_high``, and the list of scores ``_folds``.
        ``params`` lists what the search chose in each fold. If a test fold lacks a class, metrics other
        than accuracy come from all predictions pooled, and have no interval.

    Examples
    --------
    >>> from sklearn_entropy import compare
    >>> from sklearn_entropy.datasets import make_coding_sequences
    >>> data = make_coding_sequences(60)
    >>> results = compare(data.sequence, data.label, "renyi", "gaussian_nb", cv=3)
    >>> results.features.tolist(), float(results.accuracy[0]) > 0.7
    (['renyi', 'length', 'composition', 'none'], True)
    """
    check_scalar(n_repeats, "n_repeats", Integral, min_val=1)
    check_scalar(similarity, "similarity", Real, min_val=0, max_val=1, include_boundaries="right")
    rows = as_strings(X)
    classes, numbers = encode_labels(rows, y)
    letters = settle_alphabet(rows, alphabet)
    seed = int(random_state if isinstance(random_state, Integral) else check_random_state(random_state).randint(2**31))
    positive = _positive(pos_label, y, classes.tolist())
    data = Data(np.array(rows, dtype=object), numbers, classes, _groups(rows, letters, groups, similarity))
    splits = make_splits(classes[numbers], data.groups, cv, n_repeats, seed)
    plan = _plan(features, classifiers, controls, letters.name, seed)
    grids = _grids(param_grid, [_searched(*entry) for entry in plan])
    inner = [_inner_splits(data, train, seed) if param_grid else [] for train, _ in splits]
    tasks = [
        delayed(evaluate_fold)(data, split, inner_splits, transformer, grid, models)
        for (_, transformer, models), grid in zip(plan, grids, strict=True)
        for split, inner_splits in zip(splits, inner, strict=True)
    ]
    running = Parallel(n_jobs=n_jobs, return_as="generator")(tasks)
    outcomes = list(
        tqdm(running, total=len(tasks), unit="fold", leave=False, disable=None if progress is None else not progress)
    )
    test_to_train = float(np.mean([test.size / train.size for train, test in splits]))
    table = pd.DataFrame(
        _summary(
            name, model, [fold[model] for fold in outcomes[i * len(splits) :][: len(splits)]], positive, test_to_train
        )
        for i, (name, _, models) in enumerate(plan)
        for model in models
    )
    first = ["features", "classifier", "control", *METRICS, "fit_time"]
    table = table[first + [column for column in table if column not in first]]
    table.attrs["pos_label"] = None if positive is None else classes.tolist()[positive]
    return table


def _positive(pos_label: Any, y: Any, classes: list[Any]) -> int | None:
    if pos_label is None:
        known = getattr(y, "attrs", {}).get("positive_class")
        return classes.index(known) if known in classes else None
    if pos_label not in classes:
        raise ValueError(f"The positive class {pos_label!r} is not among the labels: {classes[:20]}.")
    return classes.index(pos_label)


def _groups(rows: list[str], alphabet: Alphabet, groups: Any, similarity: float) -> NDArray[np.int64]:
    if groups is None:
        return np.arange(len(rows))
    if isinstance(groups, str):
        if groups not in ("identical", "similarity"):
            raise ValueError(f"groups must be 'identical', 'similarity', an array or None. Got {groups!r}.")
        groups = similarity_groups(rows, alphabet, similarity) if groups == "similarity" else None
    return copy_groups(rows, alphabet, groups)


def _plan(features: Any, classifiers: Any, controls: bool, alphabet: str, seed: int) -> list[tuple[Any, Any, dict]]:
    """Each set of features, by name and as a transformer, with the classifiers that run on it."""
    transformers, models = (
        resolve(features, FEATURES, alphabet, seed),
        resolve(classifiers, CLASSIFIERS, alphabet, seed),
    )
    classical = {name: model for name, model in models.items() if not takes_sequences(model)}
    plan = [(name, transformer, classical) for name, transformer in transformers.items() if classical]
    plan += [(RAW, None, {name: model}) for name, model in models.items() if name not in classical]
    if not plan:
        raise ValueError("There is nothing to compare. Choose at least one classifier, and features for it.")
    if controls:
        missing = [name for name in CONTROLS if not classical or name not in transformers]
        on_controls = classical or resolve("random_forest", CLASSIFIERS, alphabet, seed)
        plan += [(name, control, on_controls) for name, control in resolve(missing, FEATURES, alphabet, seed).items()]
        plan.append((NO_FEATURES, None, {"majority": DummyClassifier()}))
    return plan


def _searched(name: Any, transformer: Any, models: dict) -> Any:
    """What a grid applies to: the features, or a classifier that takes sequences, but never a control."""
    if name in (*CONTROLS, NO_FEATURES):
        return None
    return next(iter(models.values())) if transformer is None else transformer


def _grids(param_grid: Any, transformers: list[Any]) -> list[list[dict]]:
    """For each transformer, the distinct settings of the parameters that it has, however deeply nested."""
    settings, grids = list(ParameterGrid(param_grid or {})), []
    used: set[str] = set()
    for transformer in transformers:
        paths = [] if transformer is None else list(transformer.get_params())
        grid: list[dict] = []
        for setting in settings:
            matches = [(path, key) for key in setting for path in paths if f"__{path}".endswith(f"__{key}")]
            used.update(key for _, key in matches)
            candidate = {path: setting[key] for path, key in matches}
            if candidate and repr(candidate) not in map(repr, grid):
                grid.append(candidate)
        grids.append(grid or [{}])
    if unused := {key for setting in settings for key in setting} - used:
        raise ValueError(f"param_grid names {sorted(unused)}, which none of the features has.")
    return grids


def _inner_splits(data: Data, train: NDArray[np.intp], seed: int) -> list[Split]:
    y, groups = data.classes[data.y[train]], data.groups[train]
    n_folds = min(INNER_FOLDS, *groups_by_class(y, groups).values())
    if n_folds < 2:
        raise ValueError(
            "A class is too small to search param_grid inside each training fold. Drop the class or the grid."
        )
    return [(train[fit], train[check]) for fit, check in make_splits(y, groups, n_folds, 1, seed)]


def _summary(
    features: Any, classifier: Any, folds: list[Outcome], positive: int | None, test_to_train: float
) -> dict[str, Any]:
    return {
        "features": features,
        "classifier": classifier,
        "control": features in (*CONTROLS, NO_FEATURES),
        **summarise_folds([fold.predictions for fold in folds], positive, test_to_train),
        "fit_time": np.mean([fold.fit_time for fold in folds]),
        "params": [fold.params for fold in folds],
    }
