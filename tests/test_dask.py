"""On a real cluster of worker processes, on loopback."""

import os
import subprocess
import time

import joblib
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from sklearn_entropy import CrossEntropyFeaturizer, EntropyRankTransformer, RenyiKmerFeaturizer, compare
from sklearn_entropy.datasets import make_coding_sequences
from tests.support import COMMAND, random_text, run, write_fasta

distributed = pytest.importorskip("distributed")
dd = pytest.importorskip("dask.dataframe")

DATA = make_coding_sequences(60)


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client


def on_cluster(client, work):
    def tasks_run():
        return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    before = tasks_run()
    with joblib.parallel_config(backend="dask"):
        result = work()
    assert tasks_run() > before
    return result


@pytest.mark.parametrize("transformer", [RenyiKmerFeaturizer(), EntropyRankTransformer(), CrossEntropyFeaturizer(3)])
def test_transform(client, transformer):
    rows = DATA.sequence.tolist() * 60
    transformer.fit(DATA.sequence, DATA.label)
    assert_array_equal(on_cluster(client, lambda: transformer.transform(rows)), transformer.transform(rows))


def test_grid_search_and_compare(client):
    def work():
        search = GridSearchCV(make_pipeline(RenyiKmerFeaturizer(), GaussianNB()), {"renyikmerfeaturizer__q": [0, 2]})
        scores = search.fit(DATA.sequence, DATA.label).cv_results_["mean_test_score"]
        return scores.tolist(), compare(DATA.sequence, DATA.label, "renyi", "bagging", 2).accuracy_folds.tolist()

    assert on_cluster(client, work) == work()


def test_map_partitions(client):
    featurizer = RenyiKmerFeaturizer().set_output(transform="pandas").fit(DATA.sequence)
    frame = dd.from_pandas(DATA, npartitions=4)
    features = frame.sequence.map_partitions(featurizer.transform, meta=featurizer.transform(DATA.sequence[:0]))
    pd.testing.assert_frame_equal(features.compute(), featurizer.transform(DATA.sequence))


def test_a_broken_file_leaves_no_folder(client, tmp_path):
    files = write_fasta(tmp_path / "a.fa", ["ACGT"]), write_fasta(tmp_path / "b.fa", ["AC7"])
    result = run("features", *files, "-o", tmp_path / "out", "--scheduler", client.scheduler.address)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "b.fa: record s0 has '7'" in result.stderr
    assert sorted(os.listdir(tmp_path)) == ["a.fa", "b.fa"]


def test_parts_equal_the_local_table_although_a_worker_is_killed(client, tmp_path):
    text = random_text(40_000)
    files = [write_fasta(tmp_path / f"f{i}.fa", [text[j + i : j + i + 300] for j in range(20_000)]) for i in range(6)]
    pids = client.run(os.getpid)
    command = [*COMMAND, "features", *files, "-o", tmp_path / "parts", "--scheduler", client.scheduler.address]
    with subprocess.Popen(command) as process:
        while not list(tmp_path.glob(".*.partial/.*.partial")):
            assert process.poll() is None
            time.sleep(0.002)
        os.kill(pids[next(worker for worker, tasks in client.processing().items() if tasks)], 9)
    assert process.returncode == 0
    assert sorted(os.listdir(tmp_path / "parts")) == [f"part-{i:06}.parquet" for i in range(6)]
    run("features", *files, "-o", tmp_path / "local.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "parts"), pd.read_parquet(tmp_path / "local.parquet"))
