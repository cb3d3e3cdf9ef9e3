"""Ranks in the N-fold convolution of G (Definition 2.15 of the rank paper).

Short convolutions are exact. Long ones use a saddlepoint, which costs the same for every N. Fourier
inversion serves those between, and those whose levels stay heavy however long they are.
"""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline
from scipy.special import log_ndtr

from ..kernels.partitions import KEY_SCALE
from ..kernels.series import multiply_by_power
from .caching import once, remember_answers
from .inversion import lower_tail, sharp_bulk
from .table import Table
from .uniform import RATIO_ERROR, uniform_law, uniform_table

EXACT_PAIRS = 3_000_000
LIKELY_BLOCKS, LIKELY_PAIRS = 4, 15_000_000
SADDLEPOINT_BLOCKS = 16
HEAVY_LEVEL = 3e-4
MOST_HEAVY_LEVELS = 2000
DEEP_NATS = 250.0  # below this, a level's own weight is within the 1% allowed in log R


def convolved_log_ranks(
    means: NDArray[np.int64], sums: NDArray[np.int64], n_blocks: NDArray[np.int64], m: int, n_cells: int
) -> NDArray[np.float64]:
    """Rank mean keys of two or more blocks. ``sums`` may have overflowed, but not where it is used."""
    block = _block(m, n_cells)
    out = np.zeros(means.size)
    if (long := n_blocks >= SADDLEPOINT_BLOCKS).any():
        out[long] = block.saddlepoint(means[long] / KEY_SCALE, n_blocks[long])
    for N in np.unique(n_blocks).tolist():
        if len(block.exact_sums) >= N:
            out[n_blocks == N] = block.exact_sums[N - 1].log_rank(sums[n_blocks == N])
        elif N < SADDLEPOINT_BLOCKS or block.is_lumpy(N):
            rows = (n_blocks == N) & (out > -DEEP_NATS)
            out[rows] = _inverted(means[rows], N, m, n_cells)
    return out


@once
def _block(m: int, n_cells: int) -> "Block":
    return Block(uniform_table(m, n_cells), uniform_law(m, n_cells).mean)


@remember_answers
def _inverted(means: NDArray[np.int64], N: int, m: int, n_cells: int) -> NDArray[np.float64]:
    block = _block(m, n_cells)
    law, x = BlockSum(block, N), N * (means / KEY_SCALE)
    if not block.is_lumpy(N):
        return lower_tail(law, x, 1024)
    out = lower_tail(law, x, 2**15, atoms=True)
    if (bulk := out > math.log(3 * RATIO_ERROR)).any():
        likely = _likely_sum(N, m, n_cells) if len(block.exact_sums) + LIKELY_BLOCKS >= N else None
        # The sum is N * mean plus less than N, and no two levels are that close.
        out[bulk] = sharp_bulk(law, x[bulk]) if likely is None else likely.log_rank((means[bulk] + 1) * N - 1)
    return out


@once
def _likely_sum(N: int, m: int, n_cells: int) -> Table | None:
    """The sum without its rarest levels, if that is cheap. Levels too close for any series stay apart."""
    sums = _block(m, n_cells).exact_sums
    fewer = sums[N - 2] if len(sums) >= N - 1 else _likely_sum(N - 1, m, n_cells)
    if fewer is None or int(fewer.keys[-1]) + int(sums[0].keys[-1]) >= 2**62:
        return None
    ones, others = (np.flatnonzero(table.log_masses > -20) for table in (sums[0], fewer))
    if ones.size * others.size > LIKELY_PAIRS:
        return None
    log_masses = np.add.outer(sums[0].log_masses[ones], fewer.log_masses[others])
    kept = log_masses > -23
    table = Table.merge(np.add.outer(sums[0].keys[ones], fewer.keys[others])[kept], log_masses[kept], complete=False)
    return table if table.log_cdf[-1] > -RATIO_ERROR / 4 else None


class Block:
    """G, thinned to a few thousand levels, with what is needed to convolve it."""

    def __init__(self, table: Table, true_mean: float) -> None:
        self.table, self.true_mean = table, true_mean
        x, masses = table.keys / KEY_SCALE, np.exp(table.log_masses)
        mean = masses @ x
        self.spread = math.sqrt(masses @ (x - mean) ** 2)
        # Heavy levels stay as they are. Light neighbours merge at their centre of mass.
        bins = np.floor(400 * np.arcsinh((x - mean) / self.spread))
        heavy = masses >= np.sort(masses[masses > 1e-6])[-MOST_HEAVY_LEVELS:].min(initial=1.0)
        starts = np.flatnonzero(np.r_[True, (bins[1:] != bins[:-1]) | heavy[1:] | heavy[:-1] | (x[:-1] == 0)])
        peaks = np.maximum.reduceat(table.log_masses, starts)
        weights = np.exp(table.log_masses - np.repeat(peaks, np.diff(starts, append=x.size)))
        totals = np.add.reduceat(weights, starts)
        self.x, self.log_masses = np.add.reduceat(weights * x, starts) / totals, peaks + np.log(totals)
        self.heavy = heavy[starts]

    def tilted(self, tilt: float) -> tuple[float, NDArray[np.float64]]:
        log_weights = self.log_masses - tilt * self.x
        peak = log_weights.max()
        weights = np.exp(log_weights - peak)
        return peak + math.log(weights.sum()), weights / weights.sum()

    def is_lumpy(self, N: int) -> bool:
        """Whether a level of the sum may be heavy. Its mass is at most the mean of |transform| ** N."""
        return bool(np.exp(N * self._log_moduli).mean() > HEAVY_LEVEL)

    @cached_property
    def _log_moduli(self) -> NDArray[np.float64]:
        # Samples at frequencies so high and uneven that only exact ties keep levels in phase.
        rng = np.random.default_rng(0)
        first, second = (np.exp(1j * np.outer(rng.uniform(0, 1e6, 256), self.x[self.heavy])) for _ in range(2))
        return np.log(np.abs((first * np.exp(self.log_masses[self.heavy])) @ second.T).ravel() + 1e-300)

    @cached_property
    def exact_sums(self) -> list[Table]:
        """The tables of 1, 2, 3... blocks, for as long as they are cheap."""
        one, sums, pairs = self.table, [self.table], 0
        while one.exact:
            pairs += max(sums[-1].keys.size * one.keys.size, 10_000)
            if pairs > EXACT_PAIRS or int(sums[-1].keys[-1]) + int(one.keys[-1]) >= 2**62:
                break
            keys, log_masses = np.add.outer(one.keys, sums[-1].keys), np.add.outer(one.log_masses, sums[-1].log_masses)
            sums.append(Table.merge(keys.ravel(), log_masses.ravel()))
        return sums

    def saddlepoint(self, means: NDArray[np.float64], N: NDArray[np.int64]) -> NDArray[np.float64]:
        """Barndorff-Nielsen's r*, whose two terms depend on N only through its square root."""
        knots, root, correction = self._saddle_curves
        inside = np.clip(means, knots[0], knots[-1])
        log_cdf = log_ndtr(np.sqrt(N) * root(inside) + np.interp(inside, knots, correction) / np.sqrt(N))
        least = N * self.log_masses[0]
        return np.maximum(np.where(means < knots[0], least + (log_cdf - least) * means / knots[0], log_cdf), least)

    @cached_property
    def _saddle_curves(self) -> tuple[NDArray[np.float64], CubicSpline, NDArray[np.float64]]:
        mean = float(self.tilted(0.0)[1] @ self.x)
        rows = []
        for direction in (1, -1):
            tilt: float = direction * 0.01 / max(self.spread, 0.5)
            for _ in range(3000):
                log_total, weights = self.tilted(tilt)
                centre = float(weights @ self.x)
                spread = math.sqrt(weights @ (self.x - centre) ** 2)
                root = -direction * math.sqrt(-2 * (log_total + tilt * centre))
                if spread < 1e-3 or root > 3:
                    break
                # An approximate table's mean is slightly off, which a million blocks would magnify.
                shift = (self.true_mean - mean) * min(centre / mean, 1)
                rows.append((centre + shift, root, math.log(-tilt * spread / root) / root))
                tilt += direction * min(max(0.02, 0.01 * abs(root)) / spread, 0.05, 0.01 + 0.1 * abs(tilt - 1))
        knots, roots, corrections = np.transpose(sorted(rows))
        return knots, CubicSpline(knots, roots), corrections


class BlockSum:
    """The law of the sum over N blocks, for `lower_tail`."""

    steepest = math.inf

    def __init__(self, block: Block, N: int) -> None:
        self.block, self.N = block, N
        self.top, self.log_zero = N * (block.table.keys[-1] / KEY_SCALE), N * block.log_masses[0]
        self.spread = math.sqrt(N) * block.spread

    def bound(self, tilt: float) -> float:
        return self.N * self.block.tilted(tilt)[0]

    def transform(self, tilt: float, step: float, n: int) -> tuple[float, NDArray[np.complex128]]:
        log_total, weights = self.block.tilted(tilt)
        x, weights = self.block.x[weights > 1e-15], weights[weights > 1e-15]
        # Frequency a * side + b splits each phase in two, which makes the sum a matrix product.
        side = 1 << (n.bit_length() // 2)
        coarse, fine = (np.exp(-1j * step * np.outer(k, x)) for k in (np.arange(0, n, side), np.arange(side)))
        power = np.ones((n // side, side), complex)
        multiply_by_power(power, (coarse * weights) @ fine.T, self.N)
        return self.N * log_total, power.ravel()

    def beyond(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        raise AssertionError("every tilt is within reach")
