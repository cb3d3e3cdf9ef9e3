import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import train_test_split

from sklearn_entropy import CropEnsembleClassifier, RatioCropAugmenter
from sklearn_entropy.datasets import fetch_dataset
from tests.support import AMINO_ACIDS, random_text

torch = pytest.importorskip("torch")
callbacks = pytest.importorskip("skorch.callbacks")
SequenceCNNClassifier = pytest.importorskip("sklearn_entropy.cnn").SequenceCNNClassifier


def motif_data(n, letters="ACGT", seed=0):
    rows = [random_text(20 + i % 30, letters, seed * 10**6 + i) for i in range(n)]
    return [row[:9] + "GCGCG" * (i % 2) + row[9:] for i, row in enumerate(rows)], np.arange(n) % 2


def plain_forward(module, tokens):
    """Algorithm 7, line by line."""
    x = module.embedding(tokens).transpose(1, 2)
    return module.output(module.conv2(module.conv1(x).relu()).relu().max(dim=2).values)


@pytest.mark.parametrize(("token_dim", "count"), [(8, 1326), (256, 14_470)])
def test_parameter_counts_of_table_1(token_dim, count):
    module = SequenceCNNClassifier(token_dim, max_epochs=1).fit(["ACGT"] * 6, range(6)).module_
    assert sum(weights.numel() for weights in module.parameters()) == count


@pytest.mark.parametrize("letters", ["ACGTN", AMINO_ACIDS + "X"])
def test_outputs_and_gradients_equal_the_plain_network(letters):
    rows = [random_text(length, letters, length) for length in (1, 2, 3, 40, 200)]
    cnn = SequenceCNNClassifier(max_epochs=20, random_state=0).fit(rows, [0, 1, 2, 0, 1])
    module, padded_together = cnn.module_.double(), cnn.predict_proba(rows)
    assert not module.embedding.weight[-1].any()
    for row, probabilities in zip(rows, padded_together, strict=True):
        tokens = torch.tensor([[letters.index(letter) for letter in row]])
        plain, ours = plain_forward(module, tokens), module(torch.nn.functional.pad(tokens, (2, 7), value=len(letters)))
        assert_allclose(probabilities, plain.softmax(dim=1).detach()[0], atol=1e-12)
        gradients = [torch.autograd.grad(logits.square().sum(), list(module.parameters())) for logits in (plain, ours)]
        for expected, found in zip(*gradients, strict=True):
            assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize(("n", "letters"), [(40, "ACGT"), (2000, "ACGT"), (200, AMINO_ACIDS)])
def test_defaults_learn_a_motif_in_silence(n, letters, capfd):
    cnn = SequenceCNNClassifier(random_state=0).fit(*motif_data(n, letters))
    assert cnn.score(*motif_data(200, letters, seed=1)) > 0.85
    assert capfd.readouterr() == ("", "")


def test_repeatable_and_leaves_global_seeds_alone():
    X, y = motif_data(20)
    before = torch.get_rng_state(), np.random.get_state()[1].copy(), random.getstate()
    first, second, other = (
        SequenceCNNClassifier(max_epochs=3, random_state=s).fit(X, y).predict_proba(X) for s in (1, 1, 2)
    )
    assert_array_equal(first, second)
    assert not np.allclose(first, other)
    assert torch.equal(before[0], torch.get_rng_state())
    assert_array_equal(before[1], np.random.get_state()[1])
    assert before[2] == random.getstate()


def test_early_stopping_keeps_the_best_epoch():
    X, y = motif_data(40)
    cnn = SequenceCNNClassifier(patience=3, random_state=0).fit(X, y, X_val=X, y_val=1 - y)
    losses = cnn.history_[:, "valid_loss"]
    assert len(losses) < 20
    assert -np.log(cnn.predict_proba(X)[np.arange(40), 1 - y]).mean() == pytest.approx(min(losses), abs=1e-4)
    ensemble = CropEnsembleClassifier(RatioCropAugmenter(20), cnn, 2).fit(X, y, X_val=X, y_val=1 - y)
    assert "valid_loss" in ensemble.estimator_.history_[0]


def test_skorch_callbacks():
    schedule = callbacks.LRScheduler("StepLR", step_size=1, gamma=0.5)
    scoring = [callbacks.EpochScoring("accuracy", name=f"on_{train}", on_train=train) for train in (True, False)]
    X, y = motif_data(10)
    cnn = SequenceCNNClassifier(max_epochs=3, callbacks=[schedule, *scoring]).fit(X, y, X, y)
    assert cnn.history_[-1, "on_False"] == cnn.score(X, y)
    assert_allclose(cnn.history_[:, "event_lr"], [0.01, 0.005, 0.0025])


def test_ctrl_c_is_not_a_trained_model():
    class Interrupt(callbacks.Callback):
        def on_batch_end(self, net, **options):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        SequenceCNNClassifier(callbacks=[Interrupt()]).fit(*motif_data(10))


def test_viral_genomes_from_28(data_home):
    data = fetch_dataset("viral")
    train, test = train_test_split(data, train_size=28, stratify=data.label, random_state=0)
    model = CropEnsembleClassifier(RatioCropAugmenter(random_state=0), SequenceCNNClassifier(random_state=0))
    assert model.fit(train.sequence, train.label).score(test.sequence, test.label) > 0.88
