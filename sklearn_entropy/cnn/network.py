"""Algorithms 6 and 7 of the rank paper, evaluated with far less work than they spell out.

The embedding and the first convolution are linear, so together they are a table over 3-letter words.
Max pooling keeps one position for each channel, so gradients are needed at those positions alone.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

CHANNELS = 16
MARGIN = 2  # how far the two convolutions see on each side


class SequenceCNN(nn.Module):
    """Embedding, two convolutions with ReLU, max pooling, dropout and a linear layer.

    Token ``n_letters`` is an ambiguous letter, and ``n_letters + 1`` lies outside the sequence. Both are
    zero vectors, but only the first is a position. Each row has ``MARGIN`` outside tokens at both ends.
    """

    def __init__(self, n_letters: int, n_classes: int, token_dim: int, dropout: float, seed: int) -> None:
        super().__init__()
        self.n_letters, self.dropout = n_letters, dropout
        # Its own generator and initialisation, so that the global seed is neither used nor moved.
        self.generator = torch.Generator().manual_seed(seed)
        self.embedding = nn.utils.skip_init(nn.Embedding, n_letters + 1, token_dim, padding_idx=n_letters)
        self.conv1 = nn.utils.skip_init(nn.Conv1d, token_dim, CHANNELS, 3, padding=1)
        self.conv2 = nn.utils.skip_init(nn.Conv1d, CHANNELS, CHANNELS, 3, padding=1)
        self.output = nn.utils.skip_init(nn.Linear, CHANNELS, n_classes)
        with torch.no_grad():
            self.embedding.weight.normal_(generator=self.generator)[n_letters] = 0
            for layer in (self.conv1, self.conv2, self.output):
                bound = 1 / math.sqrt(layer.weight[0].numel())
                for weights in (layer.weight, layer.bias):
                    weights.uniform_(-bound, bound, generator=self.generator)

    def forward(self, tokens: Tensor) -> Tensor:
        outside, size = self.n_letters + 1, self.n_letters + 2
        first_layer = self._word_table()
        words = (tokens[:, :-2] * size + tokens[:, 1:-1]) * size + tokens[:, 2:]
        with torch.no_grad():
            best = self._best_positions(words, first_layer)
            seen = words.gather(1, (best[..., None] + torch.arange(3, device=best.device)).flatten(1))
        windows = first_layer.index_select(0, seen.flatten()).view(-1, CHANNELS, 3 * CHANNELS)
        pooled = ((windows * self.conv2.weight.transpose(1, 2).flatten(1)).sum(2) + self.conv2.bias).relu()
        kept = (tokens[:, MARGIN, None] != outside).to(pooled.dtype)  # an empty sequence has no position
        if self.training and self.dropout:
            draws = torch.rand(pooled.shape, generator=self.generator).to(pooled.device)
            kept = kept * (draws >= self.dropout) / (1 - self.dropout)
        return self.output(pooled * kept)

    def _word_table(self) -> Tensor:
        """The first layer's activations for every 3-letter word. They are 0 outside the sequence."""
        taps = self.embedding.weight[:-1] @ self.conv1.weight.permute(2, 1, 0)
        left, middle, right = functional.pad(taps, (0, 0, 0, 2))
        table = (left[:, None, None] + (middle[:-1] + self.conv1.bias)[:, None] + right).relu()
        return functional.pad(table, (0, 0, 0, 0, 0, 1)).view(-1, CHANNELS)

    def _best_positions(self, words: Tensor, first_layer: Tensor) -> Tensor:
        """Where each channel of the second convolution peaks, in each row."""
        size = self.n_letters + 2
        taps = first_layer @ self.conv2.weight.permute(2, 1, 0)
        taps[1].view(size, size, size, CHANNELS)[:, -1] = -1e30  # a position outside never wins
        bags = words.unfold(1, 3, 1) + torch.arange(3, device=words.device) * size**3
        sums = functional.embedding_bag(bags.reshape(-1, 3), taps.view(-1, CHANNELS), mode="sum")
        image = sums.view(len(words), 1, -1, CHANNELS).permute(0, 3, 1, 2)  # channels last pools fastest
        return functional.max_pool2d(image, (1, image.shape[3]), return_indices=True)[1].flatten(1)
