"""The k-mer spectrum of a sequence (how many k-mers occur once, twice...) for every k at once.

A k-mer is named by the position where it ends, and grows to the left. Short k-mers are counted in a
pyramid of direct tables. From there on, only positions whose k-mer still repeats are split further, one
letter at a time, so a random sequence costs little more than one pass whatever ``k_max`` is.
"""

from .counting import count_kmers
from .workspace import MAX_K, Workspace, has_repeats, make_workspace, read_spectrum

__all__ = ["MAX_K", "Workspace", "count_kmers", "has_repeats", "make_workspace", "read_spectrum"]
