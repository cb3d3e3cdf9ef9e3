import pytest
from matplotlib import pyplot as plt
from numpy.testing import assert_allclose

from sklearn_entropy import RenyiKmerFeaturizer, compare, entropy_profile, plot
from sklearn_entropy.datasets import make_coding_sequences
from tests.support import random_text


@pytest.fixture
def ax():
    figure, ax = plt.subplots()
    yield ax
    figure.canvas.draw()
    plt.close(figure)


def test_distribution_has_a_stem_for_each_level(ax):
    assert plot.plot_distribution(20, 1, ax=ax) is ax
    assert len(ax.collections[0].get_segments()) == 106


def test_block_entropy(ax):
    assert plot.plot_block_entropy(["AACCGGTT"], n_blocks=[1, 2, 4], ax=ax) is ax
    assert_allclose(ax.lines[0].get_ydata(), [2, 1, 0])


def test_block_entropy_leaves_out_what_has_no_letters(ax):
    plot.plot_block_entropy(["ACGTNNNNACGT", ""], n_blocks=[1, 3], ax=ax)
    assert_allclose(ax.lines[0].get_ydata(), [2, 2])


def test_tuple_entropy_peaks_where_the_paper_says(ax):
    plot.plot_tuple_entropy([random_text(1000, seed=seed) for seed in range(5)], ax=ax)
    sizes, entropies = ax.lines[0].get_data()
    assert sizes[entropies.argmax()] in (5, 6)


@pytest.mark.parametrize("complexity", ["ratio", "log_ratio", "shannon", "kolmogorov"])
def test_gc_plot_keeps_labels_as_text(ax, complexity):
    plot.plot_gc_complexity(["GGGA" * 10, "ATNC" * 10], [r"$\bad$", "_b"], complexity, ax=ax)
    assert [points.get_offsets()[0, 1] for points in ax.collections] == [0.75, 1 / 3]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [r"\$\bad\$", "_b"]


def test_profile(ax):
    plot.plot_profile(entropy_profile(["AAAAACGT", "ACAC"], 4, measure="shannon"), ax=ax)
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[2, 0], [6, 2]], [[2, 1]]]


def test_comparison_and_q_curve(ax):
    data = make_coding_sequences(20)
    results = compare(data.sequence, data.label, {q: RenyiKmerFeaturizer(q) for q in (4, 0.5)}, "gaussian_nb", 2)
    assert plot.plot_accuracy_by_q(results, ax=ax) is ax
    assert ax.lines[0].get_xydata().tolist() == [[0.5, results.accuracy[1]], [4, results.accuracy[0]]]
    assert plot.plot_comparison(results, "mcc", ax=ax) is ax
    assert ax.collections[1].get_offsets()[:, 0].tolist() == sorted(results.mcc)
