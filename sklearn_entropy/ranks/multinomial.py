"""The law of one block's entropy, for blocks with too many partitions to list.

With ``X = m ln m - sum(c ln c)``, the Laplace transform of X is one coefficient of a product of power
series, one series for each cell. Cells of equal probability share a series.
"""

import math

import numpy as np
import scipy.fft
from numpy.typing import NDArray
from scipy.special import gammaln, log_ndtr, logsumexp, xlogy

from ..kernels.series import multiply_by_power, saddle

NEGLIGIBLE_NATS = 45.0


class Multinomial:
    """``m`` tuples fall into cells; ``copies[i]`` cells have probability ``probabilities[i]``."""

    # Past a tilt of 1, one cell swallows most tuples and the coefficient drowns in rounding noise.
    steepest = 1.0

    def __init__(self, m: int, probabilities: NDArray[np.float64], copies: NDArray[np.int64]) -> None:
        self.m, self.copies = m, copies
        self.counts = np.arange(m + 1.0)
        self.terms = xlogy(self.counts, self.counts)
        self.log_cells = np.log(probabilities)[:, None] * self.counts - gammaln(self.counts + 1)
        self.log_factorial = math.lgamma(m + 1)
        self.top = m * math.log(min(m, copies.sum()))
        self.log_zero = float(logsumexp(m * np.log(probabilities), b=copies))
        log_others = (m - self.counts) * np.log1p(-probabilities)[:, None] - gammaln(m - self.counts + 1)
        expected_cells = copies @ np.exp(self.log_factorial + self.log_cells + log_others)
        self.mean = self.terms[-1] - expected_cells @ self.terms
        _, moments = self._moments(self.log_cells, copies, math.log(m))
        self.spread = math.sqrt(moments[3])

    def bound(self, tilt: float) -> float:
        return saddle(self.log_cells + tilt * self.terms, self.copies, self.m)[1] + self._log_factor(tilt)

    def transform(self, tilt: float, step: float, n: int) -> tuple[float, NDArray[np.complex128]]:
        log_weights = self.log_cells + tilt * self.terms
        radius: float = saddle(log_weights, self.copies, self.m)[0]
        # Totals of m + size and so on alias onto m. Grow the size until they no longer show.
        size, zero = 64, np.zeros(1)
        log_scale = self._coefficient(log_weights, radius, size, zero)[0]
        while size < 4 * self.m:
            previous, log_scale = log_scale, self._coefficient(log_weights, radius, 2 * size, zero)[0]
            if abs(log_scale - previous) < 1e-10:
                break
            size *= 2
        else:
            radius -= 24 / size  # a smaller circle damps them instead
        frequencies = step * np.arange(n)
        parts = np.array_split(frequencies, math.ceil(n * size / 2**18))  # bounds the memory
        scales, values = zip(
            *(self._coefficient(log_weights, radius, size, np.r_[0, part]) for part in parts), strict=True
        )
        relative = np.concatenate([part[1:] for part in values]) * np.exp(-1j * frequencies * self.terms[-1])
        return scales[0] + self._log_factor(tilt), relative

    def beyond(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """Far down, one large cell sets the entropy. At tilt 1 the other cells' sum is nearly normal."""
        m, others = self.m, self.copies.copy()
        others[self.log_cells[:, 1].argmax()] -= 1
        log_weights = self.log_cells + self.terms
        rests = np.unique(np.geomspace(1, m, 60).round())
        rows = []
        for size in rests:
            radius, _ = saddle(log_weights, others, size)
            log_total, (_, term_mean, count_variance, term_variance) = self._moments(log_weights, others, radius)
            log_weight = log_total - radius * size - 0.5 * math.log(2 * math.pi * count_variance)
            rows.append((log_weight / size, term_mean / size, term_variance / size))
        rest = np.arange(1, m - 1)
        log_rest, rest_mean, variance = (
            rest * np.interp(np.log(rest), np.log(rests), column) for column in np.transpose(rows)
        )
        log_mass = self._log_factor(1) + log_rest + logsumexp(log_weights[:, m - rest], axis=0, b=self.copies[:, None])
        centre, spread = self.terms[-1] - self.terms[m - rest] - rest_mean, np.sqrt(variance)
        grid = np.linspace(0, math.sqrt(self.top), 400) ** 2
        # Undoing the tilt moves each normal part up by its variance.
        below = log_ndtr((grid[:, None] - centre - variance) / spread)
        log_cdf = logsumexp(log_mass + centre + variance / 2 + below, axis=1)
        # Near 0 each part is a single level, and a query on it must be past the whole step.
        return np.interp(x + 0.7, grid, np.logaddexp(log_cdf, self.log_zero))

    def _log_factor(self, tilt: float) -> float:
        return self.log_factorial - tilt * self.terms[-1]

    def _moments(self, log_weights: NDArray, copies: NDArray, radius: float) -> tuple[float, tuple[float, ...]]:
        """Log weight of independent cells; mean count and term sum; their variances, the last given the count."""
        log_weights = log_weights + radius * self.counts
        peaks = log_weights.max(axis=1, keepdims=True)
        p = np.exp(log_weights - peaks)
        totals = p.sum(axis=1, keepdims=True)
        p /= totals
        count, term = p @ self.counts, p @ self.terms
        count_gap, term_gap = self.counts - count[:, None], self.terms - term[:, None]
        cc, ct, tt = (copies @ (p * gap).sum(axis=1) for gap in (count_gap**2, count_gap * term_gap, term_gap**2))
        return copies @ (peaks + np.log(totals))[:, 0], (copies @ count, copies @ term, cc, tt - ct**2 / cc)

    def _coefficient(
        self, log_weights: NDArray, radius: float, size: int, frequencies: NDArray
    ) -> tuple[float, NDArray]:
        """The log of the m-th coefficient at the first frequency, and all of them relative to that."""
        product = np.ones((frequencies.size, size), complex)
        log_scale = -radius * self.m
        for cell, copies in zip(log_weights + radius * self.counts, self.copies, strict=True):
            counts = np.flatnonzero(cell > cell.max() - NEGLIGIBLE_NATS)
            weights = np.exp(cell[counts] - cell.max())
            log_scale += copies * (cell.max() + math.log(weights.sum()))
            series = np.zeros((frequencies.size, math.ceil((counts[-1] + 1) / size) * size), complex)
            series[:, counts] = weights / weights.sum() * np.exp(1j * np.outer(frequencies, self.terms[counts]))
            multiply_by_power(product, scipy.fft.fft(series.reshape(frequencies.size, -1, size).sum(axis=1)), copies)
        values = (product * np.exp(2j * math.pi * (self.m * np.arange(size) % size) / size)).mean(axis=1)
        return log_scale + math.log(abs(values[0])), values / values[0]
