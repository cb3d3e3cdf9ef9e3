"""Arithmetic on the power series behind the entropy distributions."""

import math

import numpy as np
from numpy.typing import NDArray

from .._jit import index, kernel


@kernel
def saddle(log_weights: NDArray, copies: NDArray, total: float) -> tuple[float, float]:
    """Find the log radius at which the product of series has this mean degree.

    Row i holds the log coefficients of a series that occurs ``copies[i]`` times. Also returns the log of
    the product there over ``radius ** total``, which bounds that coefficient from above.
    """
    low, high, radius, log_bound = -200.0, 200.0, 0.0, 0.0
    for _ in range(100):
        log_bound, mean, variance = -radius * total, 0.0, 0.0
        for i in range(copies.size):
            peak = -np.inf
            for degree in range(log_weights.shape[1]):
                peak = max(peak, log_weights[i, degree] + radius * degree)
            mass = first = second = 0.0
            for degree in range(log_weights.shape[1]):
                log_weight = log_weights[i, degree] + radius * degree - peak
                if log_weight > -45:
                    weight = math.exp(log_weight)
                    mass, first, second = mass + weight, first + weight * degree, second + weight * degree * degree
            log_bound += copies[i] * (peak + math.log(mass))
            mean += copies[i] * first / mass
            variance += copies[i] * (second / mass - (first / mass) ** 2)
        if abs(mean - total) < 1e-6 * total:
            break
        low, high = (radius, high) if mean < total else (low, radius)
        radius += mean * math.log(total / mean) / variance  # Newton's step on the log of the mean
        if not low < radius < high:
            radius = (low + high) / 2
    return radius, log_bound


@kernel
def multiply_by_power(product: NDArray, values: NDArray, exponent: int) -> None:
    """``product *= values ** exponent`` for values of modulus at most 1. Negligible powers become 0."""
    negligible = math.exp(-100 / exponent)
    for i in range(values.shape[0]):
        for j in range(values.shape[1]):
            square, left = values[i, j], exponent
            result = product[i, j] if square.real**2 + square.imag**2 > negligible else 0j
            while left and result != 0:
                if left & 1:
                    result *= square
                square, left = square * square, left >> 1
            product[i, j] = result


@kernel
def add_cells(rates: NDArray, first_state: NDArray, first_move: NDArray, targets: NDArray) -> NDArray:
    """The probability of each (total, level) state, for cells with independent Poisson counts.

    ``targets[first_move[state] + c - 1]`` is the state after one more cell of count c, or -1.
    """
    m = first_state.size - 2
    mass, poisson = np.zeros(first_state[-1]), np.empty(m + 1)
    mass[0] = 1
    for rate in rates:
        poisson[0] = math.exp(-rate)
        for count in range(1, m + 1):
            poisson[count] = poisson[count - 1] * rate / count
        for total in range(m, -1, -1):
            for state in range(first_state[total], first_state[total + 1]):
                here, move = mass[index(state)], first_move[index(state)]
                mass[index(state)] = here * poisson[0]
                for count in range(1, m - total + 1):
                    target = targets[index(move + count - 1)]
                    if target >= 0:
                        mass[index(target)] += here * poisson[count]
    return mass
