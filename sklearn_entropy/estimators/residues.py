"""The physical properties of a protein's residues, and where they stand."""

import numpy as np
from numpy.typing import NDArray

from ..encoding.alphabets import PROTEIN, RESIDUE_GROUPS
from ..encoding.encoder import Batch
from ..kernels.letters import letter_counts, range_letter_counts
from ..kernels.structure import moments
from .base import SequenceFeaturizer

# For ACDEFGHIKLMNPQRSTVWY: ten times Kyte and Doolittle's scale, and daltons. Integers keep the sums exact.
HYDROPATHY = (18, 25, -35, -35, 28, -4, -32, 45, -39, 38, 19, -35, -16, -35, -45, -8, -7, 42, -9, -13)
MASS = (89, 121, 133, 147, 165, 75, 155, 131, 146, 131, 149, 132, 115, 146, 174, 105, 119, 117, 204, 181)
SCALES = {
    "hydropathy": HYDROPATHY,
    "mass": MASS,
    "charge": tuple((letter in "KR") - (letter in "DE") for letter in PROTEIN.standard),
    "aromatic": tuple(int(letter in "FWY") for letter in PROTEIN.standard),
    "helix": tuple((letter in "AEHKLMQR") - (letter in "GP") for letter in PROTEIN.standard),
}
TOTALLED = ("hydropathy", "mass", "charge")
KINDS = ("DEKR", "ACGST", "AEHKLMQR", "CFITVWY", "DGNPS", *RESIDUE_GROUPS[:-1])  # charged, tiny, helix, strand, coil
SCALE_WEIGHTS = np.array([*SCALES.values()]).T
WEIGHTS = np.array([*map(SCALES.get, TOTALLED), *([letter in kind for letter in PROTEIN.standard] for kind in KINDS)]).T
END_SIZES = (1, 3, 15)
TURNS = {"helix": np.exp(1j * np.radians(100)), "strand": np.exp(1j * np.radians(160))}
MOMENTS = [(scale, shape) for scale in ("hydropathy", "charge") for shape in TURNS]
MOMENT_WINDOW = 11


class ResidueComposition(SequenceFeaturizer):
    """Means and totals of three residue scales, and the shares of groups of similar residues."""

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        counts = letter_counts(*batch, PROTEIN.size)
        return np.hstack([_means(counts, WEIGHTS), counts @ WEIGHTS[:, : len(TOTALLED)]])

    def _feature_names(self) -> list[str]:
        return [
            *(f"mean_{name}" for name in TOTALLED),
            *(f"share_{kind}" for kind in KINDS),
            *(f"total_{name}" for name in TOTALLED),
        ]


class ResidueLayout(SequenceFeaturizer):
    """Means of five residue scales near each end, and how much one side of a helix or strand would differ."""

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        starts, ends, columns = batch.offsets[:-1], batch.offsets[1:], []
        for wanted in (*END_SIZES, np.maximum(batch.lengths // 3, 1)):
            size = np.minimum(wanted, batch.lengths)
            for first in (starts, ends - size):
                counts = range_letter_counts(batch.codes, first, first + size, PROTEIN.size)
                columns.append(_means(counts, SCALE_WEIGHTS))
        columns += [moments(*batch, np.array(SCALES[scale]), TURNS[shape], MOMENT_WINDOW) for scale, shape in MOMENTS]
        return np.hstack(columns)

    def _feature_names(self) -> list[str]:
        return [
            *(f"{end}_{size}_{name}" for size in (*END_SIZES, "third") for end in ("first", "last") for name in SCALES),
            *(f"{part}_{shape}_moment_{scale}" for scale, shape in MOMENTS for part in ("whole", "highest")),
        ]


def _means(counts: NDArray[np.int64], weights: NDArray[np.int64]) -> NDArray[np.float64]:
    lengths = counts.sum(axis=1, keepdims=True)
    return counts @ weights / np.where(lengths, lengths, np.nan)
