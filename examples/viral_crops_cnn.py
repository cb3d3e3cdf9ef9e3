"""
Guided crops and the CNN
========================

Train on 28 viral genomes, and test on the other 152. This needs the ``cnn`` extra.
"""

from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline

from sklearn_entropy import CropEnsembleClassifier, RatioCropAugmenter
from sklearn_entropy.cnn import SequenceCNNClassifier
from sklearn_entropy.datasets import fetch_dataset

data = fetch_dataset("viral")
train, test = train_test_split(data, train_size=28, stratify=data.label, random_state=0)
crop, cnn = RatioCropAugmenter(random_state=0), SequenceCNNClassifier(random_state=0)

# A Pipeline sees one crop of each genome. The ensemble trains and votes on many.
models = {
    "Pipeline": Pipeline([("augmenter", crop), ("cnn", cnn)]),
    "Ensemble": CropEnsembleClassifier(crop, cnn),
}
for name, model in models.items():
    search = GridSearchCV(model, {"augmenter__T": [22, 98], "augmenter__n": [1, 2]}, cv=3, n_jobs=2)
    search.fit(train.sequence, train.label)
    print(f"{name}: {search.best_params_}, test accuracy {search.score(test.sequence, test.label):.2f}")
