"""Groups of near copies, by shared k-mers."""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from ..encoding.alphabets import Alphabet
from ..encoding.copies import linked
from ..encoding.encoder import encode, split
from ..kernels.kmer_counts import batch_codes
from ..kernels.sampling import GOLDEN

WORD_LENGTH = {"dna": 16, "protein": 5}
LEAST_WORDS = 8  # so that a tiny peptide does not join whichever protein happens to hold it
SKETCH_SIZE = 500
MOST_WORDS = 10**7
PAIRS_AT_ONCE = 10**7


def similarity_groups(rows: list[str], alphabet: Alphabet, threshold: float) -> NDArray[np.int64]:
    """Link two sequences if at least this share of the shorter one's k-mers occurs in the other.

    Long sequences, and very large sets, are compared on a sample of k-mers, the same for all, chosen by hash.
    """
    lengths = list(map(len, rows))
    thinning = max(min(lengths) // SKETCH_SIZE, sum(lengths) // MOST_WORDS, 1)
    sketches = []
    for text in split(rows):
        batch = encode(text, alphabet)
        for row in range(len(text.rows)):
            words = batch_codes(
                batch.codes,
                batch.offsets[row : row + 2],
                WORD_LENGTH[alphabet.name],
                alphabet.size,
                bool(alphabet.complements),
            )
            sketches.append(np.unique(words[(words.view(np.uint64) * GOLDEN >> np.uint64(32)) % thinning == 0]))
    sizes = np.array([sketch.size for sketch in sketches])
    distinct, columns = np.unique(np.concatenate(sketches), return_inverse=True)
    holds = scipy.sparse.csr_array(
        (np.ones(columns.size, np.int32), columns, np.r_[0, np.cumsum(sizes)]), (len(rows), distinct.size)
    )
    held_by, needed = holds.T.tocsr(), threshold * np.maximum(sizes, LEAST_WORDS)
    groups, step = np.arange(len(rows)), max(PAIRS_AT_ONCE // len(rows), 1)
    for first in range(0, len(rows), step):
        shared = (holds[first : first + step] @ held_by).tocoo()
        near = shared.data >= needed[first + shared.row]
        groups = linked(groups[first + shared.row[near]], groups[shared.col[near]], len(rows))[groups]
    return groups
