"""What every estimator shares: validation, encoding, batching, ``n_jobs`` and tags."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from ..encoding.alphabets import ALPHABETS, Alphabet
from ..encoding.containers import as_strings
from ..encoding.encoder import Batch, Text, encode, settle_alphabet, split
from .parameters import integer, one_of

Result = TypeVar("Result")


class SequenceEstimator(BaseEstimator):
    """Base of every estimator that takes raw sequences."""

    _parameter_constraints: dict[str, list[Any]] = {
        "alphabet": [one_of("auto", *ALPHABETS)],
        "ambiguous": [one_of("skip", "raise")],
        "n_jobs": [integer(1), integer(None, -1), None],
    }

    def __init__(self, *, alphabet: str = "auto", ambiguous: str = "skip", n_jobs: int | None = None) -> None:
        self.alphabet = alphabet
        self.ambiguous = ambiguous
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "alphabet_")

    def _fit_rows(self, X: Any) -> list[str]:
        """Check the parameters and the input, settle ``alphabet_``, and return the rows."""
        self._validate_params()
        rows = as_strings(X)
        if not rows:
            raise ValueError("X has no sequences to fit on.")
        alphabet = settle_alphabet(rows, self.alphabet, self.ambiguous == "raise")
        self._check_settings(alphabet)
        self.alphabet_ = alphabet.name
        return rows

    def _check_settings(self, alphabet: Alphabet) -> None:
        """Refuse parameters that are wrong only together, or only for this alphabet."""

    def _fitted_rows(self, X: Any) -> list[str]:
        check_is_fitted(self)
        return as_strings(X)

    @property
    def _alphabet(self) -> Alphabet:
        return ALPHABETS[self.alphabet_]

    def _encode(self, text: Text) -> Batch:
        return encode(text, self._alphabet, self.ambiguous == "raise")

    def _map(self, function: Callable[[Text], Result], rows: list[str]) -> list[Result]:
        """Apply ``function`` to runs of rows."""
        return self._each(function, split(rows))

    def _each(self, function: Callable[[Any], Result], items: list[Any]) -> list[Result]:
        """Apply ``function`` to each item, on threads unless a joblib backend has been chosen."""
        if len(items) == 1 or effective_n_jobs(self.n_jobs) == 1:
            return [function(item) for item in items]
        return Parallel(n_jobs=self.n_jobs, prefer="threads")(delayed(function)(item) for item in items)


class SequenceFeaturizer(TransformerMixin, SequenceEstimator):
    """Base of the transformers that give numbers. A subclass adds ``_featurize`` and ``_feature_names``."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the sequences, and settle the alphabet. ``y`` is ignored."""
        self._fit_rows(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, then return the features of the same sequences."""
        rows = as_strings(X)
        return self.fit(rows, y)._transform(rows)

    def transform(self, X: Any) -> Any:
        """Return one row of features for each sequence in ``X``."""
        return self._transform(self._fitted_rows(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the names of the columns. ``input_features`` is ignored."""
        check_is_fitted(self)
        return np.array(self._feature_names(), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _transform(self, rows: list[str]) -> Any:
        parts = self._map(self._featurize_text, rows)
        return parts[0] if len(parts) == 1 else self._stack(parts)

    def _stack(self, parts: list[Any]) -> Any:
        return np.concatenate(parts)

    def _featurize_text(self, text: Text) -> Any:
        return self._featurize(self._encode(text))

    def _featurize(self, batch: Batch) -> Any:
        raise NotImplementedError

    def _feature_names(self) -> list[str]:
        raise NotImplementedError
