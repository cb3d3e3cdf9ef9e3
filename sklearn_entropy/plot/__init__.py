"""Matplotlib plots. Each function takes ``ax=`` and returns it."""

from .comparisons import plot_accuracy_by_q, plot_comparison
from .ranks import plot_block_entropy, plot_distribution, plot_gc_complexity, plot_profile, plot_tuple_entropy

__all__ = [
    "plot_accuracy_by_q",
    "plot_block_entropy",
    "plot_comparison",
    "plot_distribution",
    "plot_gc_complexity",
    "plot_profile",
    "plot_tuple_entropy",
]
