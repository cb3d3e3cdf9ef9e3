"""The lower tail of a distribution, from its Laplace transform.

A Fourier series is accurate only where the function is not tiny. Weighting the distribution by
``exp(-tilt * x)`` moves that place into the tail, so each query is served by a tilt that suits it.
Which tilts are tried does not depend on the other queries, and so neither does the answer.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np
import scipy.fft
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

WINDOW_NATS = 28.0  # mass outside the window is this far below the peak
TRUSTED = 1e-7  # values this far below the peak are still well above the rounding noise
DAMPING = 7.0  # the last frequency, in standard deviations of the Gaussian that smooths the result
MOST_TILTS = 12
FREQUENCIES = 256
SHARP_FREQUENCIES = 2**20


class Law(Protocol):
    """A distribution on ``[0, top]`` with an atom at 0."""

    top: float
    spread: float
    log_zero: float  # the mass of that atom
    steepest: float  # the largest tilt that `transform` can take

    def bound(self, tilt: float) -> float:
        """An upper bound on ``log E exp(-tilt X)``."""

    def transform(self, tilt: float, step: float, n: int) -> tuple[float, NDArray[np.complex128]]:
        """``log E exp(-tilt X)``, and ``E exp(-(tilt + i k step) X)`` relative to it, for k below n."""

    def beyond(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """The log CDF below the reach of the steepest tilt."""


class Point(NamedTuple):
    x: float
    log_cdf: float


def lower_tail(law: Law, x: NDArray, n_frequencies: int = FREQUENCIES, atoms: bool = False) -> NDArray:
    """Return ``log P(X <= x)``. With ``atoms``, the mass at x itself counts in full, not by half."""
    out = np.empty(x.size)

    def resolve(which: NDArray, left: Point, right: Point, slope: float, depth: int) -> None:
        grid, log_cdf, step = _invert(law, slope, n_frequencies, atoms)
        inside = (grid > left.x) & (grid < right.x)
        grid, log_cdf = np.r_[left.x, grid[inside], right.x], np.r_[left.log_cdf, log_cdf[inside], right.log_cdf]
        out[which] = np.interp(x[which], grid, log_cdf)
        gap_of = np.clip(np.searchsorted(grid, x[which]) - 1, 0, grid.size - 2)
        for gap in np.unique(gap_of[np.diff(grid)[gap_of] > 2.5 * step]):
            low, high = Point(grid[gap], log_cdf[gap]), Point(grid[gap + 1], log_cdf[gap + 1])
            rise = high.log_cdf - low.log_cdf
            if slope == law.steepest and gap == 0:
                deep = x[which[gap_of == gap]]
                estimate = law.beyond(np.r_[deep, high.x])  # made to meet the accurate curve at its end
                out[which[gap_of == gap]] = estimate[:-1] + (high.log_cdf - estimate[-1]) * deep / high.x
            elif inside.any() and depth < MOST_TILTS and rise > 0.01 - 0.002 * high.log_cdf:
                # The chord's slope tilts the distribution into this gap.
                resolve(which[gap_of == gap], low, high, min(rise / (high.x - low.x), law.steepest), depth + 1)

    resolve(np.arange(x.size), Point(0.0, law.log_zero), Point(law.top, 0.0), 0.0, 0)
    return np.where(x > 0, np.clip(out, law.log_zero, 0), law.log_zero)


def sharp_bulk(law: Law, x: NDArray) -> NDArray:
    """The log CDF outside the tails, where a narrow window buys the resolution to part close levels."""
    grid, log_cdf, _ = _invert(law, 0.0, SHARP_FREQUENCIES, atoms=True, nats=12.0)
    return np.minimum(np.interp(x, grid, log_cdf), 0)


def sharpen(law: Law, x: NDArray, log_cdf: NDArray, levels: NDArray, masses: NDArray) -> NDArray:
    """Give back to a smoothed CDF the steps of its known heavy levels, which are in ascending order."""
    low, width, blur = _frame(law, 0.0, FREQUENCIES)
    edges = np.linspace(low, low + width, 32 * FREQUENCIES)
    cdf = np.r_[0, np.cumsum(masses)]
    steps, sigma = cdf[np.searchsorted(levels, edges, "right")], blur / (edges[1] - edges[0])
    blurred = 2 * gaussian_filter1d(steps, sigma) - gaussian_filter1d(steps, math.sqrt(2) * sigma)
    lost = cdf[np.searchsorted(levels, x, "right")] - np.interp(x, edges, blurred)
    bulk = log_cdf > math.log(1e-5)
    return np.log(np.clip(np.exp(log_cdf) + lost, 1e-6, 1), where=bulk, out=log_cdf.copy())


def _frame(law: Law, tilt: float, n: int, nats: float = WINDOW_NATS) -> tuple[float, float, float]:
    """Where one period of the series starts, its width, and the blur that ``n`` frequencies allow."""
    low, high = _window(law, tilt, nats)
    margin = 12 * (high - low) / n
    width = high - low + 2 * margin
    return low - margin, width, DAMPING * width / (2 * math.pi * n)


def _window(law: Law, tilt: float, nats: float) -> tuple[float, float]:
    """Chernoff's bounds on where ``CDF(x) exp(-tilt x)`` matters, or at tilt 0 the density."""
    level = law.bound(tilt) - nats
    changes = 8 / law.spread * 0.4 ** np.arange(9)
    low = max(0.0, *((level - law.bound(tilt + change)) / change for change in changes))
    if tilt == 0:
        return low, min(law.top, *((law.bound(-change) - level) / change for change in changes[:2]))
    return low, min((law.bound(tilt - change) - level) / change for change in [tilt, *changes[changes < tilt]])


def _invert(law: Law, tilt: float, n: int, atoms: bool, nats: float = WINDOW_NATS) -> tuple[NDArray, NDArray, float]:
    """Return the grid points that this tilt gets right, the log CDF there, and the grid's step."""
    low, width, blur = _frame(law, tilt, n, nats)
    frequencies = 2 * math.pi / width * np.arange(n)
    size = (2 if atoms else 8) * n
    log_scale, values = law.transform(tilt, frequencies[1], n)
    live = np.flatnonzero(values)[int(tilt == 0) :]
    omega = frequencies[live]
    values = values[live] * np.exp(1j * omega * low) / (tilt + 1j * omega)

    def smoothed(blur: float) -> NDArray:
        spectrum = np.zeros(n, complex)
        spectrum[live] = values * np.exp(-0.5 * (blur * omega) ** 2)
        series = scipy.fft.irfft(spectrum, size) * (size / width)
        return series if tilt else series - series[0] + np.arange(size) / size

    curve = smoothed(blur)
    kept = np.flatnonzero(curve > TRUSTED * curve.max())
    grid = low + kept * (width / size)
    log_cdf = np.log(curve[kept]) + log_scale + tilt * grid
    if atoms:
        grid -= 3.7 * blur  # all but 1e-4 of an atom
    else:  # doubling the blur's variance doubles its bias, so the bias can be taken out
        bias = np.log(np.maximum(smoothed(math.sqrt(2) * blur)[kept] / curve[kept], TRUSTED))
        small = np.abs(bias) < 0.1 - 0.002 * log_cdf
        grid, log_cdf = grid[small], (log_cdf - bias)[small]
    return grid, log_cdf, width / size
