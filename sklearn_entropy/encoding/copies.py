"""Which rows must stay together when data are split."""

from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .alphabets import Alphabet
from .encoder import encode, split


def copy_groups(rows: list[str], alphabet: Alphabet, groups: Any = None) -> NDArray[np.int64]:
    """Number the rows so that equal sequences, and rows of one of the given groups, share a number."""
    digests = []
    for text in split(rows):
        batch = encode(text, alphabet)
        digests += [blake2b(batch.row(row).data, digest_size=16).digest() for row in range(len(text.rows))]
    copies = pd.factorize(np.array(digests, dtype=object))[0]
    if groups is None:
        return copies
    given = pd.factorize(np.ravel(groups))[0]
    if given.size != len(rows) or (given < 0).any():
        raise ValueError(f"groups needs one value, not missing, for each of the {len(rows)} sequences.")
    return linked(np.tile(np.arange(len(rows)), 2), len(rows) + np.r_[copies, len(rows) + given], len(rows))


def linked(firsts: NDArray, seconds: NDArray, n_rows: int) -> NDArray[np.int64]:
    """The connected component of each of the first ``n_rows`` nodes of a graph."""
    size = max(n_rows, firsts.max(initial=0) + 1, seconds.max(initial=0) + 1)
    graph = coo_array((np.ones(firsts.size, bool), (firsts, seconds)), shape=(size, size))
    return pd.factorize(connected_components(graph, directed=False)[1][:n_rows])[0]
