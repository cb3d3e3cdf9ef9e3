"""Public benchmark data and seeded simulators. Each returns a DataFrame of id, sequence and label."""

from .fetch import fetch_dataset
from .registry import DATASETS
from .simulate import make_coding_sequences, make_repeat_expansions

__all__ = ["DATASETS", "fetch_dataset", "make_coding_sequences", "make_repeat_expansions"]
