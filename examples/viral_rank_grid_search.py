"""
Tune (T, n) on viral genomes
============================

One rank ratio for each genome, and six classes, so chance is 0.17. Then Figures 5 to 7 of the rank paper.
"""

import pandas as pd
from matplotlib import pyplot as plt
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from sklearn_entropy import EntropyRankTransformer, plot
from sklearn_entropy.datasets import fetch_dataset

data = fetch_dataset("viral")
model = Pipeline([("rank", EntropyRankTransformer()), ("forest", RandomForestClassifier(random_state=0))])
search = GridSearchCV(model, {"rank__T": [22, 98, 256, 1000], "rank__n": [1, 2, 3]}).fit(data.sequence, data.label)
results = pd.DataFrame(search.cv_results_)
print(results.pivot(index="param_rank__T", columns="param_rank__n", values="mean_test_score").round(2))

_, axes = plt.subplots(1, 3, figsize=(12, 4), layout="constrained")
for ax, complexity in zip(axes, ["kolmogorov", "shannon", "ratio"], strict=True):
    plot.plot_gc_complexity(data.sequence, data.label, complexity, ax=ax)
plt.show()
