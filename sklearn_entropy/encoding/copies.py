"""Which rows must stay together when data are split."""

from hashlib import blake2b
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .alphabets import Alphabet
from .encoder import encode, split


def copy_groups(rows: list[str], alphabet: Alphabet, groups: Any = None) -> NDArray[np.int64]:
    """Number the rows so that equal sequences, on either strand, and rows of one given group share a number."""
    digests, complements = [], alphabet.complement_codes(bool(alphabet.complements)).tobytes().ljust(256)
    for text in split(rows):
        batch = encode(text, alphabet)
        forward, size = batch.codes.tobytes(), batch.codes.size
        reverse = forward.translate(complements)[::-1] if alphabet.complements else b""
        for start, end in pairwise(batch.offsets.tolist()):
            strand = min(forward[start:end], reverse[size - end : size - start] or forward[start:end])
            digests.append(blake2b(strand, digest_size=16).digest())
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
