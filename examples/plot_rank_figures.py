"""
Block entropy, its distribution and a profile
=============================================

Figures 1 to 4 of the rank paper, and a profile along a simulated gene with an expanded repeat.
"""

import numpy as np
from matplotlib import pyplot as plt

from sklearn_entropy import entropy_profile, plot
from sklearn_entropy.datasets import make_repeat_expansions

rng = np.random.default_rng(0)
random_dna = ["".join(rng.choice(list("ACGT"), 1000)) for _ in range(50)]

_, axes = plt.subplots(2, 2, figsize=(9, 6), layout="constrained")
plot.plot_block_entropy(random_dna, n=1, ax=axes[0, 0])
plot.plot_block_entropy(random_dna, n=3, ax=axes[0, 0])
plot.plot_tuple_entropy(random_dna, ax=axes[0, 1])
plot.plot_distribution(T=20, n=1, ax=axes[1, 0])
plot.plot_distribution(T=98, n=2, ax=axes[1, 1])

# %%
# The repeat stands out by dozens of orders of magnitude.

genes = make_repeat_expansions(2)
plot.plot_profile(entropy_profile(genes.sequence, window=80, step=1, n=4, null="composition"))
plt.show()
