"""
Compare models beside the controls
==================================

In these simulated sequences, neither length nor composition tells the classes apart.
"""

from matplotlib import pyplot as plt

from sklearn_entropy import compare, plot
from sklearn_entropy.datasets import make_coding_sequences

data = make_coding_sequences(150, min_length=40, max_length=200)
results = compare(data.sequence, data.label, ["tsallis", "rank_ratio", "svd"], ["random_forest", "entropy_classifier"])
print(results[["features", "classifier", "accuracy", "accuracy_low", "accuracy_high"]].round(2))
plot.plot_comparison(results)
plt.show()
