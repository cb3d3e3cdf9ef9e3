"""Signs that a nucleotide sequence codes for a protein, or folds on itself."""

import numpy as np
from numpy.typing import NDArray

from ..encoding.alphabets import DNA
from ..encoding.encoder import Batch
from ..kernels.kmer_entropy import kmer_entropies
from ..kernels.letters import letter_counts
from ..kernels.structure import longest_open_frames
from .base import SequenceFeaturizer

STEM_LENGTHS = range(4, 9)


class NucleotideLayout(SequenceFeaturizer):
    """The longest stretch with no stop codon, and the entropy that is lost when reverse complements are merged."""

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        _, second, longest = np.sort(longest_open_frames(*batch) + 3).T
        apart, merged = (
            kmer_entropies(*batch, DNA.size, STEM_LENGTHS[-1], DNA.complement_codes(canonical), np.ones(1), True, False)
            for canonical in (False, True)
        )
        stems = (apart - merged)[:, 0, STEM_LENGTHS[0] - 1 :]
        n_bases = letter_counts(*batch, DNA.size).sum(axis=1)
        columns = np.column_stack([np.log(longest), longest / (n_bases + 3), np.log(longest / second), stems])
        return np.where(n_bases[:, None], columns, np.nan)

    def _feature_names(self) -> list[str]:
        return ["log_open_frame", "open_frame_share", "open_frame_lead", *(f"stems_k{k}" for k in STEM_LENGTHS)]
