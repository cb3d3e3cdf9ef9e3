"""The rank paper's tiny convolutional network. It needs the ``cnn`` extra."""

from .._optional import require

require("torch", "cnn")
require("skorch", "cnn")

from .classifier import SequenceCNNClassifier  # noqa: E402

__all__ = ["SequenceCNNClassifier"]
