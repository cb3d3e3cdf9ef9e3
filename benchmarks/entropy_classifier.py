"""Accuracy of EntropyClassifier on the Tsallis paper's sets and on ten train/test sets, with an ablation."""

import numpy as np
import pandas as pd
from reproduction import Run
from sklearn.base import clone
from sklearn.metrics import matthews_corrcoef
from sklearn.model_selection import StratifiedKFold, cross_val_score

from sklearn_entropy import EntropyClassifier, KmerVectorizer, TsallisKmerFeaturizer, compare, read_sequences
from sklearn_entropy.datasets import DATASETS, fetch_dataset, make_coding_sequences
from sklearn_entropy.datasets.fetch import fetch_file
from sklearn_entropy.datasets.registry import remote_files

NAMES = {dataset.paper_name: name for name, dataset in DATASETS.items()}
PAPER_Q = {"D1": 2.3, "D2": 4.0, "D3": 1.1, "D4": 2.0, "D5": 3.0, "D7": 3.0, "D8": 1.1, "D9": 9.2}
AUTOML_MCC = {4: 0.856, 5: 0.544, 8: 0.895, 13: 0.866, 19: 0.806, 21: 0.847, 33: 0.478, 39: 0.879, 50: 0.572, 55: 0.859}
ABLATIONS = {
    "nothing": {},
    "cross-entropies": {"features__cross_entropy": "drop"},
    "position-specific models": {"features__cross_entropy__position_order": None},
    "codon, gapped and reduced models": {
        f"features__cross_entropy__{name}": value
        for name, value in [("codon_order", None), ("reduced_order", None), ("max_gap", 0)]
    },
    "nearest neighbours": {"features__neighbours": "drop"},
    "k-mer entropies and length": {"features__entropy": "drop", "features__length": "drop"},
    "composition": {"features__composition": "drop"},
    "mutual information or residue properties": {"features__pairs": "drop", "features__residues": "drop"},
    "open frames and stems, or residue layout": {"features__layout": "drop"},
    "the SVM": {"learner__svm": "drop"},
    "the trees": {"learner__trees": "drop"},
}
ABLATION_ROWS, ABLATION_TREES = 3000, 100


def load(key: str | int, quick: bool, split: str = "train") -> pd.DataFrame:
    if quick:
        return make_coding_sequences(40, max_length=400).sample(30, random_state=len(split))
    if isinstance(key, str):
        return fetch_dataset(NAMES[key])
    files = next(files for name, files in remote_files().items() if name.startswith(f"automl/dataset{key}_"))
    return read_sequences({remote.label: fetch_file(remote) for remote in files if remote.split == split})


def cross_validated(model: str, key: str, quick: bool) -> float:
    data = load(key, quick)
    features, classifier = {
        "Tsallis + CatBoost": (TsallisKmerFeaturizer(PAPER_Q[key]), "catboost"),
        "k-mers + forest": (KmerVectorizer(1, 2 if key in ("D3", "D5") else 4), "random_forest"),
        "EntropyClassifier": ([], "entropy_classifier"),
    }[model]
    cv, repeats = (2, 1) if quick else (10, 3)
    options = {"n_repeats": repeats, "groups": None, "controls": False, "progress": False}
    return compare(data.sequence, data.label, features, classifier, cv, **options).accuracy[0]


def held_out_mcc(key: int, quick: bool) -> float:
    train, test = load(key, quick), load(key, quick, "test")
    return matthews_corrcoef(
        test.label, EntropyClassifier(random_state=0).fit(train.sequence, train.label).predict(test.sequence)
    )


def ablated(without: str, key: str | int, quick: bool) -> float:
    """Five folds of training data. The small fit only settles the recipe, which is then cloned."""
    data = load(key, quick)
    data = data.sample(min(len(data), ABLATION_ROWS), random_state=0)
    few = data.groupby("label").head(10)
    pipeline = clone(
        EntropyClassifier(n_estimators=ABLATION_TREES, random_state=0).fit(few.sequence, few.label).pipeline_
    )
    pipeline.set_params(**{name: value for name, value in ABLATIONS[without].items() if name in pipeline.get_params()})
    scoring = "accuracy" if isinstance(key, str) else "matthews_corrcoef"
    cv = StratifiedKFold(2 if quick else 5, shuffle=True, random_state=0)
    return cross_val_score(pipeline, data.sequence, data.label, cv=cv, scoring=scoring, error_score="raise").mean()


def main() -> None:
    run = Run("entropy_classifier", __doc__)
    sets, splits = list(PAPER_Q)[: 1 if run.quick else None], list(AUTOML_MCC)[: 1 if run.quick else None]

    def row(name: str, keys: list, scores: list[float]) -> dict:
        return {"": name, **dict(zip(map(str, keys), scores, strict=True)), "mean": np.mean(scores)}

    models = ("EntropyClassifier", "Tsallis + CatBoost", "k-mers + forest")
    run.table(
        "cross_validation",
        [row(m, sets, run.map(cross_validated, [(m, key, run.quick) for key in sets])) for m in models],
    )
    ours = run.map(held_out_mcc, [(key, run.quick) for key in splits])
    published = [AUTOML_MCC[key] for key in splits]
    run.table(
        "automl", [row("EntropyClassifier", splits, ours), row("BioAutoML-FAST, as published", splits, published)]
    )
    rows = []
    for without in ABLATIONS:
        scores = run.map(ablated, [(without, key, run.quick) for key in sets + splits])
        rows.append(
            {
                "without": without,
                "accuracy, eight sets": np.mean(scores[: len(sets)]),
                "MCC, ten training sets": np.mean(scores[len(sets) :]),
            }
        )
    run.table("ablation", rows)


if __name__ == "__main__":
    main()
