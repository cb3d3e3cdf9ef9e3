"""
Quick start
===========

Tsallis k-mer entropies in a tuned Pipeline, on simulated sequences. Nothing is downloaded.
"""

from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from sklearn_entropy import TsallisKmerFeaturizer
from sklearn_entropy.datasets import make_coding_sequences

data = make_coding_sequences(300)  # for your own files: read_sequences(["lncRNA.fasta", "mRNA.fasta"])
train, test = train_test_split(data, stratify=data.label, random_state=0)

model = make_pipeline(TsallisKmerFeaturizer(), MinMaxScaler(), RandomForestClassifier(random_state=0))
search = GridSearchCV(model, {"tsalliskmerfeaturizer__q": [0.5, 1, 2.3, 4]}).fit(train.sequence, train.label)

print("Chosen:", search.best_params_)
print(f"Accuracy on held-out simulated sequences: {search.score(test.sequence, test.label):.2f}")
