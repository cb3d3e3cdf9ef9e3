"""Plots of what ``compare`` returns."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .common import axes, legend, plain


def plot_comparison(results: pd.DataFrame, metric: str = "accuracy", *, ax: Axes | None = None) -> Axes:
    """Plot each pair's score with its 95% interval, best on top, and the controls in grey.

    Parameters
    ----------
    results : pandas.DataFrame
        What :func:`~sklearn_entropy.compare` returned.
    metric : str, default="accuracy"
        One of its metrics.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    """
    ordered, ax = results.sort_values(metric), axes(ax, (7, 1 + 0.25 * len(results)))
    places, colours = np.arange(len(ordered)), np.where(ordered.control, "0.55", "C0").tolist()
    ax.hlines(places, ordered[f"{metric}_low"], ordered[f"{metric}_high"], colours)
    ax.scatter(ordered[metric], places, c=colours, zorder=3)
    ax.set_yticks(places, [plain(f"{a} + {b}")[:70] for a, b in zip(ordered.features, ordered.classifier, strict=True)])
    ax.set_xlabel(f"{metric}, with 95% interval" + (" (grey: controls)" if ordered.control.any() else ""))
    ax.grid(axis="x", alpha=0.3)
    return ax


def plot_accuracy_by_q(results: pd.DataFrame, metric: str = "accuracy", *, ax: Axes | None = None) -> Axes:
    """Plot a score against q, with one line for each classifier (the Tsallis paper's Figures 1 and 2).

    Parameters
    ----------
    results : pandas.DataFrame
        What :func:`~sklearn_entropy.compare` returned for features named by their q, as in
        ``features={q: TsallisKmerFeaturizer(q) for q in (0.5, 2, 4)}``. Other rows are not drawn.
    metric : str, default="accuracy"
        One of its metrics.
    ax : matplotlib.axes.Axes, optional
        Where to draw.
    """
    numbered = results.assign(q=pd.to_numeric(results.features, errors="coerce")).dropna(subset="q").sort_values("q")
    if numbered.empty:
        raise ValueError(
            "No features are named by a number. Pass compare a dict such as {q: TsallisKmerFeaturizer(q)}."
        )
    ax, lines = axes(ax), {}
    for name, rows in numbered.groupby("classifier"):
        lines[name] = ax.plot(rows.q, rows[metric], ".-", linewidth=1, markersize=3)[0]
    legend(ax, list(lines.values()), lines)
    ax.set(xlabel="Entropic index q", ylabel=metric)
    return ax
