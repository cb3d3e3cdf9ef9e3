"""Algorithms 6 and 7 of the rank paper, evaluated with far less work than they spell out.

The embedding and the first convolution are linear, so together they are a table over 3-letter words.
Max pooling keeps one position for each channel, so gradients are needed at those positions alone.
"""

import math
from functools import cache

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
        conv1, conv2 = self.conv1, self.conv2
        taps = torch.bmm(self.embedding.weight.expand(CHANNELS, -1, -1), conv1.weight)
        first_weights = torch.cat([taps.flatten(1), conv1.bias[:, None]], dim=1).t()
        second_weights = conv2.weight.transpose(1, 2).reshape(CHANNELS, 1, -1)
        with torch.no_grad():
            inputs = _word_inputs(self.n_letters, taps.dtype, taps.device)
            words = tokens[:, 2:].add(tokens[:, 1:-1], alpha=size).add_(tokens[:, :-2], alpha=size**2).unfold(1, 3, 1)
            best = self._best_positions(words, inputs.mm(first_weights).relu_())
            seen = inputs.index_select(0, words.gather(1, best.expand(-1, -1, 3)).transpose(0, 1).flatten())
            kept = tokens[:, MARGIN, None] != outside  # an empty sequence has no position
            if self.training and self.dropout:
                draws = torch.rand(len(tokens), CHANNELS, generator=self.generator).to(taps.device)
                kept = (kept & (draws >= self.dropout)) / (1 - self.dropout)
        windows = seen.mm(first_weights).relu_().view(CHANNELS, len(tokens), -1)
        pooled = ((windows * second_weights).sum(2).t() + conv2.bias).relu_()
        return self.output(pooled * kept)

    def _best_positions(self, words: Tensor, first_layer: Tensor) -> Tensor:
        """Where each channel of the second convolution peaks, given the three words at each position of each row."""
        size = self.n_letters + 2
        taps = first_layer.mm(self.conv2.weight.permute(1, 2, 0).flatten(1))
        taps.view(size, size, size, 3, CHANNELS)[:, -1, :, 1] = -1e30  # a position outside never wins
        bags = torch.arange(3, dtype=words.dtype, device=words.device).add(words, alpha=3)
        sums = functional.embedding_bag(bags.reshape(-1, 3), taps.view(-1, CHANNELS), mode="sum")
        image = sums.view(len(words), 1, -1, CHANNELS).permute(0, 3, 1, 2)  # channels last pools fastest
        return functional.max_pool2d(image, (1, image.shape[3]), return_indices=True)[1].flatten(2)


@cache
def _word_inputs(n_letters: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    """For every 3-letter word, which letter stands at which tap, and 1 for the bias. All are 0 outside the sequence."""
    words = torch.cartesian_prod(*[torch.arange(n_letters + 2)] * 3)
    letters = torch.arange(n_letters + 1)[:, None]
    at_tap = (words[:, None] == letters) & (letters < n_letters)
    return (functional.pad(at_tap.flatten(1), (0, 1), value=True) & (words[:, 1:2] <= n_letters)).to(device, dtype)
