"""Length as a feature."""

import numpy as np
from numpy.typing import NDArray

from ..encoding.encoder import Batch
from .base import SequenceFeaturizer


class LengthFeaturizer(SequenceFeaturizer):
    """log(1 + the number of letters). It is a control, and a part of other estimators."""

    def _featurize(self, batch: Batch) -> NDArray[np.float64]:
        return np.log1p(batch.lengths)[:, None]

    def _feature_names(self) -> list[str]:
        return ["log_length"]
