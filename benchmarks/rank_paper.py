"""Reproduce Tables 1 to 4 of the rank paper, with the paper's value beside ours.

The paper's viral training and test files and its 24 human genes are not public. Unless you pass them,
Tables 2 and 3 run on splits of its 180 development genomes, and Table 4 on simulated repeats.
"""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from matplotlib import pyplot as plt
from reproduction import Run
from sklearn.metrics import accuracy_score, f1_score, recall_score
from sklearn.model_selection import train_test_split

import sklearn_entropy as se
from sklearn_entropy import plot
from sklearn_entropy.cnn import SequenceCNNClassifier
from sklearn_entropy.datasets import fetch_dataset, make_repeat_expansions

N_CROPS, STEPS, RESTARTS, TUNING_RESTARTS = 16, 300, 40, 2


class Experiment(NamedTuple):
    token_dim: int
    T: int
    n: int
    sizes: tuple[int, int]  # training and validation sequences; the rest are tested
    paper: dict[str, tuple[float, float, float, float]]  # accuracy, its spread, recall, F1


def published(ratio: tuple, entropy: tuple, kolmogorov: tuple, random: tuple, basic: tuple) -> dict[str, tuple]:
    return {
        "ratio": ratio,
        "entropy": entropy,
        "kolmogorov": kolmogorov,
        "random": random,
        "centre": basic,
        "one random window": basic,
    }


EXPERIMENTS = {
    2: Experiment(
        256,
        22,
        1,
        (28, 13),
        published(
            (0.859, 0.048, 0.875, 0.865),
            (0.747, 0.069, 0.770, 0.752),
            (0.393, 0.042, 0.410, 0.380),
            (0.242, 0.034, 0.265, 0.226),
            (0.236, 0.033, 0.256, 0.219),
        ),
    ),
    3: Experiment(
        8,
        22,
        1,
        (120, 18),
        published(
            (0.926, 0.026, 0.928, 0.924),
            (0.893, 0.036, 0.899, 0.893),
            (0.625, 0.029, 0.640, 0.620),
            (0.468, 0.040, 0.481, 0.461),
            (0.466, 0.034, 0.480, 0.458),
        ),
    ),
    4: Experiment(
        256,
        98,
        2,
        (16, 16),
        published(
            (0.741, 0.047, 0.741, 0.731),
            (0.666, 0.046, 0.666, 0.653),
            (0.569, 0.050, 0.569, 0.551),
            (0.559, 0.068, 0.559, 0.535),
            (0.584, 0.050, 0.584, 0.564),
        ),
    ),
}


def settings(method: str, T: int) -> list[dict[str, Any]]:
    """Four candidates for each method. A crop with no offset to tune spends them on its length."""
    if method in ("centre", "one random window"):
        return [{"target_len": length} for length in (T, 150, 220, 440)]
    return [{"target_len": length, "offset_ratio": ratio} for length, ratio in product((T, 220), (0.02, 0.5))]


def augmenter(method: str, experiment: Experiment, setting: dict[str, Any], seed: int) -> Any:
    return {
        "ratio": se.RatioCropAugmenter(T=experiment.T, n=experiment.n, random_state=seed),
        "entropy": se.EntropyCropAugmenter(n=experiment.n, random_state=seed),
        "kolmogorov": se.KolmogorovCropAugmenter(random_state=seed),
        "random": se.RandomCropAugmenter(random_state=seed),
        "centre": se.CenterCropAugmenter(),
        "one random window": se.RandomCropAugmenter(offset_ratio=0.5, random_state=seed),
    }[method].set_params(**setting)


def partition(table: int, files: tuple[str | None, ...], quick: bool) -> list[pd.DataFrame]:
    """One fixed training, validation and test set, as in the paper. Restarts vary only the seeds."""
    train_file, development_file, test_file, human_file = files
    n_train, n_validation = EXPERIMENTS[table].sizes
    if table < 4 and train_file and test_file:
        train, test = se.read_sequences(train_file), se.read_sequences(test_file)
        validation = se.read_sequences(development_file) if development_file else None
        if validation is None:
            validation, train = take(train, min(180, len(train) // 4) if table == 3 else n_validation)
        return (
            [take(train, n_train)[0], take(validation, n_validation)[0], test]
            if table == 2
            else [train, validation, test]
        )
    if table == 4 and human_file:  # the paper has no validation genes, so four of its 16 serve as those
        test, rest = take(se.read_sequences(human_file), 8)
        return [*take(rest, len(rest) - 4), test]
    data = make_repeat_expansions(160 if quick else 232) if table == 4 or quick else fetch_dataset("viral")
    train, rest = take(data, n_train)
    return [train, *take(rest, n_validation)]


def take(data: pd.DataFrame, size: int) -> list[pd.DataFrame]:
    return train_test_split(data, train_size=size, stratify=data.label, random_state=0) if size < len(data) else [data]


def restart(
    table: int, method: str, setting: dict[str, Any], seed: int, tuning: bool, files: tuple, quick: bool
) -> dict[str, float]:
    torch.set_num_threads(1)
    experiment, (train, validation, test) = EXPERIMENTS[table], partition(table, files, quick)
    n_crops = 1 if method in ("centre", "one random window") else N_CROPS
    batches = -(-len(train) * n_crops // 32)
    cnn = SequenceCNNClassifier(
        experiment.token_dim, max_epochs=1 if quick else max(STEPS // batches, 3), random_state=seed
    )
    model = se.CropEnsembleClassifier(augmenter(method, experiment, setting, seed), cnn, n_crops).fit(
        train.sequence, train.label
    )
    scored = validation if tuning else test
    single = model.set_params(n_votes=1).predict(scored.sequence)
    return {
        "accuracy": accuracy_score(scored.label, single),
        "recall": recall_score(scored.label, single, average="macro"),
        "f1": f1_score(scored.label, single, average="macro"),
        "voting": model.set_params(n_votes=n_crops).score(scored.sequence, scored.label),
    }


def crop_table(run: Run, table: int, files: tuple) -> None:
    experiment, restarts, rows = EXPERIMENTS[table], 2 if run.quick else RESTARTS, []
    for method, (accuracy, spread, recall, f1) in experiment.paper.items():
        candidates = settings(method, experiment.T)[: 1 if run.quick else None]
        trials = [
            (table, method, each, RESTARTS + seed, True, files, run.quick)
            for each in candidates
            for seed in range(TUNING_RESTARTS)
        ]
        validated = pd.DataFrame(run.map(restart, trials)).accuracy.to_numpy().reshape(len(candidates), -1)
        best = candidates[validated.mean(axis=1).argmax()]
        scores = pd.DataFrame(
            run.map(restart, [(table, method, best, seed, False, files, run.quick) for seed in range(restarts)])
        )
        mean, std = scores.mean(), scores.std()
        rows.append(
            {
                "crop": method,
                "length, offset": ", ".join(map(str, best.values())),
                "single-crop accuracy": f"{mean.accuracy:.3f} ± {std.accuracy:.3f} ({accuracy:.3f} ± {spread:.3f})",
                "95% margin": f"{1.96 * std.accuracy / np.sqrt(restarts):.3f} ({1.96 * spread / np.sqrt(40):.3f})",
                "recall": f"{mean.recall:.3f} ({recall:.3f})",
                "F1": f"{mean.f1:.3f} ({f1:.3f})",
                "voting": f"{mean.voting:.3f} ± {std.voting:.3f}",
            }
        )
    run.table(f"table_{table}", rows)
    own = files[3] if table == 4 else files[0]
    source = (
        "your files"
        if own
        else "simulated repeats"
        if table == 4 or run.quick
        else "a stand-in split of the 180 development genomes"
    )
    sizes = "{} training, {} validation and {} test sequences".format(*map(len, partition(table, files, run.quick)))
    with open(run.folder / f"table_{table}.md", "a", encoding="utf-8") as file:
        print(f"\nData: {source}; {sizes}.", file=file)
    print(f"Data: {source}; {sizes}.")


def main() -> None:
    files = ("training_set.csv", "development_set.csv", "test_set.csv", "table of human genes")
    flags = ("--viral-train", "--viral-development", "--viral-test", "--human")
    run = Run("rank_paper", __doc__, *((flag, f"the paper's {name}") for flag, name in zip(flags, files, strict=True)))
    paths = (run.args.viral_train, run.args.viral_development, run.args.viral_test, run.args.human)
    if bool(paths[0]) != bool(paths[2]):
        raise SystemExit("--viral-train and --viral-test go together.")
    networks = {dim: SequenceCNNClassifier(dim, max_epochs=1).fit(["ACGT"] * 6, range(6)).module_ for dim in (8, 256)}
    counts = [sum(weights.numel() for weights in network.parameters()) for network in networks.values()]
    run.table("table_1", {"token_dim": list(networks), "parameters": counts, "paper": [1326, 14_470]})
    _, axes = plt.subplots(2, 3, figsize=(12, 7), layout="constrained")
    for table, row in zip((2, 4), axes, strict=True):
        data = pd.concat(partition(table, paths, run.quick))
        for ax, complexity in zip(row, ("kolmogorov", "shannon", "ratio"), strict=True):
            plot.plot_gc_complexity(data.sequence, data.label, complexity, *EXPERIMENTS[table][1:3], ax=ax)
    run.figure("figures_5_to_10")
    for table in EXPERIMENTS:
        crop_table(run, table, paths)


if __name__ == "__main__":
    main()
