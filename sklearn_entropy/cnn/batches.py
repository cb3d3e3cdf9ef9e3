"""Encoded sequences as padded batches."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import Dataset

from ..encoding.encoder import Batch
from .network import MARGIN


class Tokens(Dataset):
    """Sequences and their class numbers. Indexed by an array of rows, it gives a whole padded batch."""

    def __init__(self, batch: Batch, n_letters: int, labels: NDArray | None = None) -> None:
        self.codes = np.append(np.minimum(batch.codes, n_letters), np.uint8(n_letters + 1))
        self.starts, self.lengths = batch.offsets[:-1], batch.lengths
        self.labels = np.zeros(len(self), np.int64) if labels is None else labels.astype(np.int64)

    def __len__(self) -> int:
        return self.lengths.size

    def __getitem__(self, rows: NDArray[np.intp] | int) -> tuple[Tensor, Tensor]:
        lengths = self.lengths[rows, None]
        places = np.arange(-MARGIN, max(lengths.max(), 1) + MARGIN)
        tokens = self.codes[np.where((places >= 0) & (places < lengths), self.starts[rows, None] + places, -1)]
        return torch.from_numpy(tokens.astype(np.int32)), torch.as_tensor(self.labels[rows])

    def by_length(self, most_tokens: int) -> Iterator[NDArray[np.intp]]:
        """All rows, in groups of similar length and bounded padded size."""
        order = np.argsort(-self.lengths, kind="stable")
        while order.size:
            size = max(most_tokens // (self.lengths[order[0]] + 64), 1)
            yield order[:size]
            order = order[size:]


class Batches:
    """skorch's iterator. A DataLoader would fetch rows one by one, which costs more than training on them."""

    def __init__(self, dataset: Tokens, batch_size: int, rng: np.random.Generator | None = None) -> None:
        self.dataset, self.batch_size, self.rng = dataset, batch_size, rng

    def __len__(self) -> int:
        return math.ceil(len(self.dataset) / self.batch_size)

    def __iter__(self) -> Iterator[tuple[Tensor, Tensor]]:
        order = np.arange(len(self.dataset)) if self.rng is None else self.rng.permutation(len(self.dataset))
        for rows in np.array_split(order, len(self)):
            yield self.dataset[rows]
