"""The network as a scikit-learn classifier."""

import copy
import math
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from sklearn.utils import check_consistent_length, check_random_state
from skorch import NeuralNetClassifier
from skorch.callbacks import EarlyStopping
from skorch.helper import predefined_split

from ..encoding.containers import as_strings
from ..encoding.encoder import Text, as_text
from ..estimators.docstrings import shared_parameters
from ..estimators.labels import SequenceClassifier, encode_labels
from ..estimators.parameters import Interval, integer, one_of, real
from .batches import Batches, Tokens
from .network import SequenceCNN

AUTO_EPOCHS, LEAST_STEPS, MOST_STEPS = 10, 600, 10_000
PREDICTION_TOKENS = 1 << 17


@shared_parameters
class SequenceCNNClassifier(SequenceClassifier):
    """The rank paper's convolutional network, trained by skorch on raw sequences of any length.

    It has an embedding, two convolutions of 16 channels and width 3, max pooling, dropout and a linear
    layer: 1,326 parameters at ``token_dim=8`` and 14,470 at 256, for six DNA classes. It sees which
    5-letter words occur, so it suits crops and short sequences; a whole genome holds nearly every word.

    Parameters
    ----------
    token_dim : int, default=8
        The size of the embedding.
    dropout : float, default=0.1
        The share of pooled channels dropped in training.
    lr : float, default=0.01
        Adam's learning rate.
    batch_size : int, default=32
        The most sequences in one step.
    max_epochs : int or "auto", default="auto"
        "auto" is 10, or as many as it takes to make between 600 and 10,000 steps.
    patience : int, default=10
        With validation data, stop after this many epochs without a lower loss, and keep the best epoch.
    callbacks : list of skorch callbacks, optional
        They are copied, so that fitting leaves them as they were.
    device : str, default="auto"
        Where to train. "auto" takes a CUDA GPU if there is one. Predictions are made on the CPU.
    verbose : int, default=0
        1 prints a line for each epoch.
    {random_state}
    {alphabet}
    ambiguous : {"skip", "raise"}, default="skip"
        Make an ambiguous letter a zero vector, or refuse it.
    {n_jobs}

    Attributes
    ----------
    module_ : torch.nn.Module
        The trained network.
    history_ : skorch.history.History
        The losses of each epoch.
    {classes_}
    {alphabet_}

    Examples
    --------
    >>> from sklearn_entropy.cnn import SequenceCNNClassifier
    >>> cnn = SequenceCNNClassifier(max_epochs=50, random_state=0)
    >>> cnn.fit(["ACAGCAGCAGT", "TTGACCATTGA"], ["repeat", "plain"]).predict(["CAGCAGCAG"]).tolist()
    ['repeat']
    """

    _parameter_constraints = {
        **SequenceClassifier._parameter_constraints,
        "token_dim": [integer(1)],
        "dropout": [Interval(Real, 0, 1, closed="left")],
        "lr": [real(0)],
        "batch_size": [integer(1)],
        "max_epochs": [integer(1), one_of("auto")],
        "patience": [integer(1)],
        "callbacks": [list, None],
        "device": [str, torch.device],
        "verbose": ["verbose"],
        "random_state": ["random_state"],
    }
    __metadata_request__fit = {"X_val": True, "y_val": True}

    def __init__(
        self,
        token_dim: int = 8,
        *,
        dropout: float = 0.1,
        lr: float = 0.01,
        batch_size: int = 32,
        max_epochs: int | str = "auto",
        patience: int = 10,
        callbacks: list[Any] | None = None,
        device: str = "auto",
        verbose: int = 0,
        random_state: Any = None,
        alphabet: str = "auto",
        ambiguous: str = "skip",
        n_jobs: int | None = None,
    ) -> None:
        self.token_dim = token_dim
        self.dropout = dropout
        self.lr = lr
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.patience = patience
        self.callbacks = callbacks
        self.device = device
        self.verbose = verbose
        self.random_state = random_state
        super().__init__(alphabet=alphabet, ambiguous=ambiguous, n_jobs=n_jobs)

    def fit(self, X: Any, y: Any, X_val: Any = None, y_val: Any = None) -> Self:
        """Train the network. With ``X_val`` and ``y_val``, stop early when their loss stops falling."""
        rows = self._fit_rows(X)
        classes, numbers = encode_labels(rows, y)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        callbacks, split = copy.deepcopy(self.callbacks or []), None
        if X_val is not None or y_val is not None:
            split = predefined_split(self._validation_tokens(X_val, y_val, classes))
            callbacks.append(("early_stopping", EarlyStopping(patience=self.patience, load_best=True)))
        batches = math.ceil(len(rows) / self.batch_size)
        auto_epochs = math.ceil(np.clip(AUTO_EPOCHS * batches, LEAST_STEPS, MOST_STEPS) / batches)
        net = _Trainer(
            SequenceCNN(self._alphabet.size, classes.size, int(self.token_dim), self.dropout, seed),
            criterion=torch.nn.CrossEntropyLoss,
            classes=np.arange(classes.size),
            optimizer=torch.optim.Adam,
            optimizer__fused=True,
            lr=self.lr,
            max_epochs=auto_epochs if self.max_epochs == "auto" else self.max_epochs,
            batch_size=self.batch_size,
            iterator_train=Batches,
            iterator_train__rng=np.random.default_rng(seed),
            iterator_valid=Batches,
            train_split=split,
            callbacks=callbacks,
            device=("cuda" if torch.cuda.is_available() else "cpu") if self.device == "auto" else self.device,
            verbose=self.verbose,
        ).fit(self._tokens(as_text(rows), numbers), numbers)
        if net.interrupted:
            raise KeyboardInterrupt
        self.module_, self.history_, self.classes_ = net.module_.cpu().eval(), net.history, classes
        return self

    def _tokens(self, text: Text, labels: NDArray | None = None) -> Tokens:
        return Tokens(self._encode(text), self._alphabet.size, labels)

    def _validation_tokens(self, X_val: Any, y_val: Any, classes: NDArray) -> Tokens:
        if X_val is None or y_val is None or not len(y_val):
            raise ValueError("Validation needs both X_val and y_val, with at least one sequence.")
        rows, numbers = as_strings(X_val), pd.Index(classes).get_indexer(pd.Index(np.ravel(y_val)))
        check_consistent_length(rows, numbers)
        if (numbers < 0).any():
            raise ValueError(f"The label in row {numbers.argmin()} of y_val does not occur in y.")
        return self._tokens(as_text(rows), numbers)

    def _probabilities(self, rows: list[str]) -> NDArray[np.float64]:
        return np.concatenate(self._map(self._predict_text, rows))

    def _predict_text(self, text: Text) -> NDArray[np.float64]:
        # In single precision, rounding would depend on the shape of the batch.
        module, tokens = copy.deepcopy(self.module_).double(), self._tokens(text)
        out = np.empty((len(tokens), self.classes_.size))
        with torch.no_grad():
            for rows in tokens.by_length(PREDICTION_TOKENS):
                out[rows] = module(tokens[rows][0]).softmax(dim=1).numpy()
        return out


class _Trainer(NeuralNetClassifier):
    """skorch stops early by raising KeyboardInterrupt, and so would pass off Ctrl-C as a trained model."""

    interrupted = False

    def run_single_epoch(self, *arguments: Any, **options: Any) -> None:
        try:
            super().run_single_epoch(*arguments, **options)
        except KeyboardInterrupt:
            self.interrupted = True
            raise
