"""What the plots share."""

from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib import pyplot as plt
from matplotlib.axes import Axes


def axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    return plt.subplots(layout="constrained", figsize=size)[1] if ax is None else ax


def plain(label: Any) -> str:
    """Matplotlib would typeset whatever stands between dollar signs."""
    return str(label).replace("$", r"\$")


def legend(ax: Axes, handles: Sequence[Any], labels: Iterable[Any], **options: Any) -> None:
    """Set the texts afterwards, since matplotlib may hide a label that starts with an underscore."""
    box = ax.legend(handles, ["label"] * len(handles), **options)
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(plain(label))
