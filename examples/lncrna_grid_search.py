"""
Tune q on lncRNA and mRNA
=========================

The Tsallis paper's first data set, with CatBoost (the ``catboost`` extra). The paper reports 0.944.
The search over q runs inside each of ten folds, so the accuracy is not flattered by it.
"""

from catboost import CatBoostClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from sklearn_entropy import TsallisKmerFeaturizer
from sklearn_entropy.datasets import fetch_dataset

data = fetch_dataset("lncrna")
model = make_pipeline(
    TsallisKmerFeaturizer(),
    MinMaxScaler(),
    CatBoostClassifier(iterations=100, verbose=False, allow_writing_files=False, thread_count=1),
)
search = GridSearchCV(model, {"tsalliskmerfeaturizer__q": [0.5, 1, 2.3, 4]}, cv=3)
folds = StratifiedKFold(10, shuffle=True, random_state=0)
scores = cross_val_score(search, data.sequence, data.label, cv=folds, n_jobs=-1)
print(f"Accuracy: {scores.mean():.3f} (standard deviation {scores.std():.3f})")
