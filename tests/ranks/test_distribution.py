import math
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sklearn_entropy import entropy_distribution
from sklearn_entropy.kernels.partitions import KEY_SCALE, enumerate_partitions, key_terms
from sklearn_entropy.ranks import uniform
from sklearn_entropy.ranks.composition import _exact_table, _smooth_table, composition_log_ranks
from sklearn_entropy.ranks.convolution import convolved_log_ranks
from sklearn_entropy.ranks.table import Table
from tests.support import entropy


def assert_within_stated_error(log_ranks, truth):
    assert np.abs(np.exp(log_ranks) - np.exp(truth)).max() <= 1e-3
    assert (np.abs(log_ranks - truth) <= np.maximum(0.05 * math.log(10), -0.01 * truth)).all()


def partitions(total, most_parts, largest):
    if total == 0:
        yield ()
    for part in range(min(total, largest), 0, -1):
        if part * most_parts >= total:
            yield from ((part, *rest) for rest in partitions(total - part, most_parts - 1, part))


def words_by_level(m, n_cells):
    """Equation 38 in big integers, keyed by the product of p ** p."""
    levels = Counter()
    for parts in partitions(m, n_cells, m):
        ways = math.perm(n_cells, len(parts)) * math.factorial(m)
        divisor = math.prod(map(math.factorial, [*parts, *Counter(parts).values()]))
        levels[math.prod(part**part for part in parts)] += ways // divisor
    return [levels[level] for level in sorted(levels, reverse=True)]


def simulated_keys(m, probabilities, size):
    counts = np.random.default_rng(0).multinomial(m, probabilities, size)
    return np.sort(key_terms()[m] - key_terms()[counts].sum(axis=1))


@pytest.mark.parametrize(
    ("T", "n", "alphabet", "n_cells"),
    [(22, 1, "dna", 4), (61, 2, "dna", 16), (40, 2, "protein", 400), (160, 8, "dna", 4**8)],
)
def test_matches_big_integer_arithmetic(T, n, alphabet, n_cells):
    words, G = words_by_level(T // n, n_cells), entropy_distribution(T, n, alphabet)
    assert sum(words) == n_cells ** (T // n)  # Proposition 2.1
    assert_allclose(G.probabilities, [float(Fraction(count, sum(words))) for count in words], rtol=1e-9)
    assert_allclose(G.cdf, np.cumsum(G.probabilities), rtol=1e-11)
    assert (G.exact, G.error_bound) == (True, 0)


@pytest.mark.parametrize(("m", "n_cells"), [(500, 4), (49, 16), (60, 400)])
def test_proposition_2_1_holds_before_normalising(m, n_cells):
    assert np.exp(enumerate_partitions(m, n_cells, -np.inf, 2**62)[1]).sum() == pytest.approx(1, abs=1e-11)


@pytest.mark.parametrize(("T", "n", "levels"), [(20, 1, 106), (22, 1, 135), (98, 2, 43_858)])
def test_ties_are_exact(T, n, levels):
    assert entropy_distribution(T, n).levels.size == levels


def test_is_shared_and_read_only():
    G = entropy_distribution(22)
    assert G is entropy_distribution(T=np.int64(22), n=1, alphabet="dna")
    with pytest.raises(ValueError, match="read-only"):
        G.cdf[0] = 1


@pytest.mark.parametrize(("m", "n_cells"), [(1130, 4), (86, 16), (82, 20), (77, 64), (77, 400)])
def test_approximation_against_full_enumeration(m, n_cells):
    """Just past the limit of exactness, where G is at its lumpiest."""
    approximate, exact = (
        uniform.uniform_table(m, n_cells),
        Table.merge(*enumerate_partitions(m, n_cells, -np.inf, 2**62)[:2]),
    )
    assert not approximate.exact
    assert_within_stated_error(approximate.log_rank(exact.keys), exact.log_cdf)
    some = np.r_[0:5000, 5000 : exact.keys.size : 97]
    assert_within_stated_error(uniform.short_log_ranks(exact.keys[some], m, n_cells), exact.log_cdf[some])


@pytest.mark.parametrize(
    ("m", "n_cells", "floor"), [(100, 256, -60), (100, 400, -60), (100, 16, -25), (120, 64, -25), (300, 256, -23)]
)
def test_approximation_against_a_much_longer_list(m, n_cells, floor):
    """DNA (400, 4) and protein (200, 2) among them. The list misses less than 1e-4."""
    listed = Table.merge(*enumerate_partitions(m, n_cells, floor, 3 * 10**8)[:2], complete=False)
    assert listed.log_cdf[-1] > -1e-4
    covered = listed.log_cdf > floor + 19
    assert_within_stated_error(
        uniform.uniform_table(m, n_cells).log_rank(listed.keys[covered]), listed.log_cdf[covered]
    )


@pytest.mark.parametrize(
    ("T", "n", "alphabet"),
    [
        (400, 4, "dna"),
        (200, 2, "protein"),
        (3000, 1, "dna"),
        (3000, 4, "dna"),
        (3000, 1, "protein"),
        (3000, 2, "protein"),
    ],
)
def test_approximation_against_simulation(T, n, alphabet):
    G, n_cells = entropy_distribution(T, n, alphabet), (4 if alphabet == "dna" else 20) ** n
    keys = simulated_keys(T // n, np.full(n_cells, 1 / n_cells), 40_000)
    ranks = np.exp(uniform.uniform_table(T // n, n_cells).log_rank(keys))
    assert (G.exact, G.error_bound) == (False, 1e-3)
    assert np.abs(ranks - np.searchsorted(keys, keys, "right") / keys.size).max() < 1e-3 + 1.63 / 200  # KS at 1%
    assert G.log10_cdf[0] == pytest.approx((1 - T // n) * math.log10(n_cells))


@pytest.mark.parametrize("N", [400, 5000, 10**6])
def test_convolution_of_two_levels_is_binomial(N):
    """At T = 2, a block has entropy 0 with probability 1/4."""
    from scipy.special import gammaln

    mixed = np.arange(N + 1)
    log_pmf = gammaln(N + 1) - gammaln(mixed + 1) - gammaln(N - mixed + 1) + mixed * math.log(3) - N * math.log(4)
    asked = np.unique(
        np.r_[np.linspace(0, N, 50), 0.75 * N + np.arange(-40, 4, 0.5) * math.sqrt(N * 3 / 16)].clip(0).astype(int)
    )
    means = np.array([int(count) * int(key_terms()[2]) // N for count in asked])
    assert_within_stated_error(
        convolved_log_ranks(means, means * N, np.full(asked.size, N), 2, 4), np.logaddexp.accumulate(log_pmf)[asked]
    )


@pytest.mark.parametrize(("m", "n_cells", "N"), [(22, 4, 4), (8, 4, 18), (4, 4, 150), (7, 64, 20), (11, 16, 8)])
def test_convolution_against_exact_repeated_addition(m, n_cells, N):
    total = one = uniform.uniform_table(m, n_cells)
    for _ in range(N - 1):
        total = Table.merge(
            np.add.outer(one.keys, total.keys).ravel(), np.add.outer(one.log_masses, total.log_masses).ravel()
        )
    asked = np.unique(np.r_[np.argsort(-total.log_masses)[:500], np.geomspace(1, total.keys.size, 300).astype(int) - 1])
    sums = total.keys[asked]
    assert_within_stated_error(
        convolved_log_ranks(sums // N, sums, np.full(sums.size, N), m, n_cells), total.log_cdf[asked]
    )


@pytest.mark.parametrize(("m", "n_cells", "N"), [(22, 4, 200), (49, 16, 2), (49, 16, 20), (128, 16, 30)])
def test_long_convolutions_are_calibrated(m, n_cells, N):
    """Proposition 2.3, on simulated blocks."""
    rng = np.random.default_rng(1)
    keys = key_terms()[m] - key_terms()[rng.multinomial(m, np.full(n_cells, 1 / n_cells), (10_000, N))].sum(axis=2)
    means = np.sort((keys / N).sum(axis=1).astype(np.int64))
    ranks = np.exp(convolved_log_ranks(means, means * N, np.full(means.size, N), m, n_cells))
    assert np.abs(ranks - np.arange(1, means.size + 1) / means.size).max() < 1e-3 + 1.63 / 100


def test_composition_null_against_all_words():
    weights, levels = (1, 2, 3, 6), Counter()
    for word in product(range(4), repeat=8):
        pairs = Counter(zip(word[::2], word[1::2], strict=True))
        levels[round(entropy(pairs.values()), 9)] += math.prod(weights[letter] / 12 for letter in word)
    ranks = np.exp(composition_log_ranks(uniform.uniform_table(4, 16).keys, 4, 10, 2, weights))
    assert_allclose(ranks, np.cumsum([levels[level] for level in sorted(levels)]))


def test_smooth_composition_null_against_exact_and_simulation():
    weights = (5, 5, 19, 19)
    exact = _exact_table(50, 50, 2, weights)
    error = _smooth_table(50, 2, weights).log_rank(exact.keys) - exact.log_cdf
    assert (np.abs(error) < np.maximum(0.15, -0.04 * exact.log_cdf)).all()
    keys = simulated_keys(500, np.outer(weights, weights).ravel() / 48**2, 40_000)
    ranks = np.exp(composition_log_ranks(keys, 500, 500, 2, weights))
    assert np.abs(ranks - np.arange(1, keys.size + 1) / keys.size).max() < 0.01


def test_keys_are_entropies():
    assert (key_terms()[12] - key_terms()[[6, 4, 2]].sum()) / KEY_SCALE == pytest.approx(
        12 * entropy([6, 4, 2], "tsallis")
    )
