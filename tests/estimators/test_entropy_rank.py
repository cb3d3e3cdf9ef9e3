import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from sklearn_entropy import EntropyRankTransformer, entropy_distribution, entropy_rank_ratio
from tests.support import AMINO_ACIDS, entropy, random_text


def block_entropies(word, T, n):
    blocks = [word[start : start + T] for start in range(0, len(word) - T + 1, T)]
    return [entropy(Counter(block[i : i + n] for i in range(0, T - n + 1, n)).values()) for block in blocks]


def feature(sequences, T, n=1, **parameters):
    return EntropyRankTransformer(T, n, **parameters).fit_transform(sequences)[:, 0]


def test_the_papers_example():
    assert_allclose(entropy_rank_ratio(["AAAG", "GGTT"], 4, 1), [52 / 256, 88 / 256])


@pytest.mark.parametrize(
    ("letters", "T", "n", "N"),
    [
        ("ACGT", 6, 1, 1),
        ("ACGT", 7, 2, 1),
        ("ACGT", 4, 1, 2),
        ("ACGT", 4, 2, 2),
        ("ACGT", 2, 1, 3),
        (AMINO_ACIDS, 3, 1, 1),
    ],
)
def test_brute_force_over_all_words(letters, T, n, N):
    """Definition 2.15 and Proposition 2.2. R is its own CDF, which is Proposition 2.3."""
    words = list(map("".join, product(letters, repeat=N * T)))
    blocks = {block: block_entropies(block, T, n)[0] for block in map("".join, product(letters, repeat=T))}
    means = np.array([sum(blocks[word[i : i + T]] for i in range(0, N * T, T)) for word in words]).round(9)
    ratios = entropy_rank_ratio(words, T, n, aggregate="convolution")
    assert_allclose(ratios, np.searchsorted(np.sort(means), means, "right") / len(words))
    assert_allclose(np.searchsorted(np.sort(ratios), ratios, "right") / len(words), ratios)


def test_three_blocks_of_pairs_with_a_remainder():
    singles = Counter(round(block_entropies("".join(word), 7, 2)[0], 12) for word in product("ACGT", repeat=7))
    for seed in range(10):
        word = random_text(23, "AAAC", seed)
        total = sum(block_entropies(word, 7, 2))
        below = sum(math.prod(singles[y] for y in ys) for ys in product(singles, repeat=3) if sum(ys) <= total + 1e-9)
        assert entropy_rank_ratio([word], 7, 2, aggregate="convolution") == pytest.approx(below / 4**21)


@given(st.text("ACGT", min_size=30, max_size=200), st.integers(6, 30), st.integers(1, 3))
def test_aggregates_follow_their_definitions(sequence, T, n):
    G, entropies = entropy_distribution(T, n), np.array(block_entropies(sequence, T, n))
    assert feature([sequence], T, n, output="entropy") == pytest.approx(entropies.mean())
    assert feature([sequence], T, n) == pytest.approx(np.interp(entropies.mean(), G.levels, G.log10_cdf), abs=1e-8)
    ranks = G.cdf[np.searchsorted(G.levels, entropies + 1e-10) - 1]
    assert feature([sequence], T, n, aggregate="mean_rank", output="ratio") == pytest.approx(ranks.mean())


@pytest.mark.parametrize("aggregate", ["mean_entropy", "mean_rank", "convolution"])
def test_a_run_has_a_finite_rank(aggregate):
    assert feature(["A" * 1000], 1000, aggregate=aggregate) == pytest.approx(-999 * math.log10(4))
    blocks = 500 if aggregate == "convolution" else 1
    assert feature(["A" * 200_000], 400, 4, aggregate=aggregate) == pytest.approx(-99 * blocks * math.log10(256))


@given(st.text("ACGT", min_size=12, max_size=90), st.text("ACGT", min_size=12, max_size=90), st.sampled_from([1, 2]))
def test_theorem_2_1(first, second, n):
    T = 12
    (N_o, r_o), (N_v, r_v) = divmod(len(first), T), divmod(len(second), T)
    # The blocks of a concatenation are the parts' own only without the first part's remainder.
    S_o, S_v, S_w = feature([first, second, first[: N_o * T] + second], T, n, output="entropy")
    assert S_w == pytest.approx((N_o * S_o + N_v * S_v) / (N_o + N_v))
    theta = (len(first) * S_o + len(second) * S_v) / (len(first) + len(second))
    assert abs(theta - S_w) <= 2 * n * (r_o + r_v) / (T * (N_o + N_v)) + 1e-12


def test_theorem_2_1_fails_as_printed_when_the_first_part_has_a_remainder():
    first, second = "AAAA" + "AA", "CCCC"
    assert feature([first, second, first + second], 4, output="entropy").tolist() == [0, 0, 0.5]


def test_ambiguous_blocks_and_short_sequences():
    assert feature(["AAAGACNTAAAG"], 4) == pytest.approx(feature(["AAAG"], 4))
    assert feature(["AAAGN"], 5, 2) == feature(["AAAG"], 4, 2)  # the N is in the ignored remainder
    assert_allclose(feature(["AAAG", "ANAAG"], 22), feature(["AAAG"] * 2, 4))
    assert feature(["NAAANGCT"], 4) == feature(["AAAG"], 4)  # at most a block's worth
    assert np.isnan(feature(["", "A", "NNNN", "ACNG"], 22, 2)).all()


def test_short_sequences_are_ranked_as_by_their_own_table():
    rows = [random_text(400, p=p) for p in (None, [0.4, 0.4, 0.1, 0.1], [0.97, 0.01, 0.01, 0.01])]
    assert_allclose(feature(rows, 1000), feature(rows, 400), rtol=1e-9, atol=1e-9)


def test_means_are_interpolated_in_an_approximate_table():
    assert np.unique(feature([random_text(20_000, seed=seed) for seed in range(30)], 308, 4)).size >= 28


def test_the_top_level_of_a_sparse_convolution():
    assert feature(["AAAAAACCCCCC" * 320], 12, 6, aggregate="convolution", output="ratio") == pytest.approx(1, abs=1e-3)


def test_lists_give_one_column_for_each_setting():
    rows = [random_text(300, seed=seed) for seed in range(3)]
    both = EntropyRankTransformer([22, 98], [1, 2]).fit_transform(rows)
    assert_array_equal(both, np.c_[feature(rows, 22, 1), feature(rows, 98, 2)])


@pytest.mark.parametrize(
    ("T", "n", "message"),
    [
        (10**9, 1, "up to 10,000"),
        (3000, 5, "n up to 4"),
        (100, 40, "n up to 4"),
        (3, 2, "4 or more"),
        ([22, 98], [1], "equally long"),
    ],
)
def test_fit_refuses_past_the_limits(T, n, message):
    with pytest.raises(ValueError, match=message):
        EntropyRankTransformer(T, n).fit(["ACGT"])


@pytest.mark.parametrize("T", [*range(2, 34), 255, 256, 257, 2049])
def test_blocks_count_every_base_wherever_a_machine_word_ends(T):
    rows = [random_text(T, seed=seed) for seed in range(5)] + ["T" * (T - 1) + "C"]
    assert_allclose(feature(rows, T, output="entropy"), [block_entropies(row, T, 1)[0] for row in rows], atol=1e-9)
