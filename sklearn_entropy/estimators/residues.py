"""Amino-acid composition, summed by physical property."""

import numpy as np
from numpy.typing import NDArray

from ..encoding.alphabets import PROTEIN, RESIDUE_GROUPS
from ..encoding.encoder import Batch
from ..kernels.letters import letter_counts
from .base import SequenceFeaturizer

# For ACDEFGHIKLMNPQRSTVWY: ten times Kyte and Doolittle's scale, and daltons. Integers keep the sums exact.
HYDROPATHY = (18, 25, -35, -35, 28, -4, -32, 45, -39, 38, 19, -35, -16, -35, -45, -8, -7, 42, -9, -13)
MASS = (89, 121, 133, 147, 165, 75, 155, 131, 146, 131, 149, 132, 115, 146, 174, 105, 119, 117, 204, 181)
SCALES = {
    "hydropathy": HYDROPATHY,
    "mass": MASS,
    "charge": tuple((letter in "KR") - (letter in "DE") for letter in PROTEIN.standard),
}
KINDS = ("DEKR", "ACGST", "AEHKLMQR", "CFITVWY", "DGNPS", *RESIDUE_GROUPS[:-1])  # charged, tiny, helix, strand, coil
WEIGHTS = np.array([*SCALES.values(), *([letter in kind for letter in PROTEIN.standard] for kind in KINDS)]).T


class ResidueComposition(SequenceFeaturizer):
    """Means and totals of three residue scales, and the shares of groups of similar residues."""

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        counts = letter_counts(*batch, PROTEIN.size)
        totals, lengths = counts @ WEIGHTS, counts.sum(axis=1, keepdims=True)
        return np.hstack([totals / np.where(lengths, lengths, np.nan), totals[:, : len(SCALES)]])

    def _feature_names(self) -> list[str]:
        return [
            *(f"mean_{name}" for name in SCALES),
            *(f"share_{kind}" for kind in KINDS),
            *(f"total_{name}" for name in SCALES),
        ]
