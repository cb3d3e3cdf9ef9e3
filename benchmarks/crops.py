"""Speed of the guided crops and of CNN training, and the accuracy of the crop ensemble."""

from functools import partial

import numpy as np
import torch
from harness import best_time, random_sequences, report, run_parts
from joblib import Parallel, delayed
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split
from torch import nn

import sklearn_entropy as se
from sklearn_entropy.cnn import SequenceCNNClassifier
from sklearn_entropy.datasets import fetch_dataset, make_repeat_expansions

CODES = bytes.maketrans(b"ACGT", bytes(range(4)))
LENGTH, OFFSET_RATIO, T = 220, 0.5, 22


def numpy_crops(sequences: list[str], n_candidates: int, by_ratio: bool) -> list[str]:
    """Algorithms 2 and 5 at n = 1, scoring all of a sequence's candidates at once."""
    G, rng, crops = se.entropy_distribution(T), np.random.default_rng(0), []

    def measure(windows: NDArray) -> NDArray:
        size = T if by_ratio else windows.shape[1]
        blocks = windows[:, : windows.shape[1] // size * size].reshape(-1, size)
        counts = np.bincount((blocks + 4 * np.arange(len(blocks))[:, None]).ravel(), minlength=4 * len(blocks))
        shares = counts.reshape(len(windows), -1) / size
        means = -(shares * np.log2(np.maximum(shares, 1e-300))).sum(axis=1) * len(windows) / len(blocks)
        return 10 ** np.interp(means, G.levels, G.log10_cdf) if by_ratio else means

    for sequence in sequences:
        letters, spare = np.frombuffer(sequence.encode().translate(CODES), np.uint8), len(sequence) - LENGTH
        reach = int(spare * OFFSET_RATIO)
        starts = np.clip(spare // 2 + rng.integers(-reach, reach + 1, n_candidates), 0, spare)
        start = starts[np.abs(measure(sliding_window_view(letters, LENGTH)[starts]) - measure(letters[None])).argmin()]
        crops.append(sequence[start : start + LENGTH])
    return crops


def crop_speed() -> None:
    rows = []
    for name, sequences in {
        "2,000 x 1 kb": random_sequences(2000, 1000),
        "200 x 20 kb": random_sequences(200, 20_000),
    }.items():
        for cls in (se.RatioCropAugmenter, se.EntropyCropAugmenter):
            for n_candidates in (16, 256):
                augmenter = cls(LENGTH, n_candidates=n_candidates, offset_ratio=OFFSET_RATIO).fit(sequences)
                ours = best_time(partial(augmenter.transform, sequences), 0.3)
                theirs = best_time(partial(numpy_crops, sequences, n_candidates, cls is se.RatioCropAugmenter), 0.3)
                rows.append(
                    {
                        "simulated input": name,
                        "augmenter": cls.__name__,
                        "candidates": n_candidates,
                        "ours, ms": ours * 1e3,
                        "NumPy": theirs * 1e3,
                        "ratio (goal 10)": theirs / ours,
                    }
                )
    report("crop_speed", rows, ".1f")


def train_plain(sequences: list[str], labels: NDArray, token_dim: int, epochs: int) -> None:
    """The paper's network in a bare PyTorch loop, with the same optimiser and batches."""
    tokens = (
        torch.tensor(np.frombuffer("".join(sequences).encode().translate(CODES), np.uint8))
        .long()
        .view(len(sequences), -1)
    )
    embedding, targets = nn.Embedding(5, token_dim, padding_idx=4), torch.tensor(labels)
    layers = nn.Sequential(
        *(nn.Conv1d(token_dim, 16, 3, padding=1), nn.ReLU(), nn.Conv1d(16, 16, 3, padding=1), nn.ReLU()),
        *(nn.AdaptiveMaxPool1d(1), nn.Flatten(), nn.Dropout(0.1), nn.Linear(16, 6)),
    )
    optimiser = torch.optim.Adam([*embedding.parameters(), *layers.parameters()], lr=0.01, fused=True)
    for _ in range(epochs):
        for rows in torch.randperm(len(tokens)).split(32):
            optimiser.zero_grad()
            nn.functional.cross_entropy(layers(embedding(tokens[rows]).transpose(1, 2)), targets[rows]).backward()
            optimiser.step()


def cnn_speed() -> None:
    torch.set_num_threads(1)
    rows, labels = [], np.arange(640) % 6
    for length in (22, 300, 2000):
        sequences, epochs = random_sequences(640, length), 1 + 1000 // (length + 100)
        for token_dim, goal in ((8, 1), (256, 3)):
            ours = best_time(
                partial(SequenceCNNClassifier(token_dim, max_epochs=epochs, device="cpu").fit, sequences, labels)
            )
            theirs = best_time(partial(train_plain, sequences, labels, token_dim, epochs))
            per_step = 1e3 / (20 * epochs)
            rows.append(
                {
                    "length": length,
                    "token_dim": token_dim,
                    "ours, ms a step": ours * per_step,
                    "plain": theirs * per_step,
                    "ratio": theirs / ours,
                    "goal": goal,
                }
            )
    report("cnn_speed", rows, ".2f")


def ensemble_accuracy(name: str, augmenter: se.CenterCropAugmenter, seed: int) -> float:
    torch.set_num_threads(1)
    data = make_repeat_expansions(228) if name == "repeats" else fetch_dataset(name)
    train, test = train_test_split(data, train_size=28, stratify=data.label, random_state=seed)
    model = se.CropEnsembleClassifier(augmenter, SequenceCNNClassifier())
    model.set_params(**{parameter: seed for parameter in model.get_params() if parameter.endswith("random_state")})
    return model.fit(train.sequence, train.label).score(test.sequence, test.label)


def accuracy() -> None:
    """Every crop gets the same length, number of crops, votes and training steps."""
    crops = {"ratio": se.RatioCropAugmenter(), "centre": se.CenterCropAugmenter(), "random": se.RandomCropAugmenter()}
    cases = [(name, crop, augmenter) for name in ("viral", "sars_cov_2") for crop, augmenter in crops.items()]
    for pick in ("closest", "min"):
        augmenter = se.RatioCropAugmenter(98, n_candidates="all", offset_ratio=0.5, T=98, n=2, pick=pick)
        cases.append(("repeats", f'ratio, pick="{pick}"', augmenter))
    rows = []
    for name, crop, augmenter in cases:
        scores = Parallel(-1)(delayed(ensemble_accuracy)(name, augmenter, seed) for seed in range(10))
        rows.append(
            {
                "data": name.replace("repeats", "simulated repeats"),
                "crop": crop,
                "mean accuracy": np.mean(scores),
                "spread": np.std(scores, ddof=1),
            }
        )
    report("crop_accuracy", rows, ".3f")


if __name__ == "__main__":
    run_parts(__doc__, crop_speed, cnn_speed, accuracy)
