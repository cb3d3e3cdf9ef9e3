import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sklearn_entropy.datasets import fetch, fetch_dataset, make_coding_sequences, make_repeat_expansions
from sklearn_entropy.datasets.registry import RemoteFile

BODY = b">a\nACGT\n" * 500


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback server that stands in for the host of `lncrna`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.send_response(200)
            self.send_header("Content-Length", str(len(BODY)))
            self.end_headers()
            self.wfile.write(self.server.reply)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.reply, httpd.requests = BODY, 0
        url = f"http://127.0.0.1:{httpd.server_port}/x.fasta"
        remote = RemoteFile("lncrna/x.fasta", "lncRNA", "", hashlib.sha256(BODY).hexdigest(), url)
        monkeypatch.setattr(fetch, "remote_files", lambda: {"lncrna": [remote]})
        monkeypatch.setenv("SKLEARN_ENTROPY_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


def test_downloads_once_and_mends_a_damaged_cache(server, tmp_path):
    assert len(fetch_dataset("lncrna")) == len(fetch_dataset("lncrna")) == 500
    assert server.requests == 1
    (tmp_path / "lncrna/x.fasta").write_bytes(BODY[:80])
    assert len(fetch_dataset("lncrna")) == 500


@pytest.mark.parametrize("reply", [BODY.replace(b"T", b"A"), BODY[:100]], ids=["corrupt", "interrupted"])
def test_a_bad_reply_leaves_nothing(server, tmp_path, reply):
    server.reply = reply
    with pytest.raises(OSError, match="Could not download"):
        fetch_dataset("lncrna")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_offline_error_says_which_file_goes_where(server, tmp_path):
    server.shutdown()
    server.server_close()
    with pytest.raises(OSError, match=r"http://127.0.0.1:\d+/x.fasta") as caught:
        fetch_dataset("lncrna")
    assert str(tmp_path / "lncrna" / "x.fasta") in str(caught.value)


def test_unknown_name_lists_the_choices():
    with pytest.raises(ValueError, match="sigma70"):
        fetch_dataset("D4")


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("lncrna", {"lncRNA": 500, "mRNA": 500}),
        ("circrna", {"circRNA": 500, "lncRNA": 500}),
        ("phage_virion", {"PVP": 129, "non-PVP": 272}),
        ("sigma70", {"promoter": 741, "non-promoter": 1400}),
        ("anticancer", {"anticancer": 138, "non-anticancer": 206}),
        ("sars_cov_2", {"SARS-CoV-2": 418, "other": 234}),
        ("recombination", {"Hot": 478, "Cold": 572}),
        ("hiv_crf", {"CRF": 1002, "pure": 350}),
        ("bacterial_rna", {"sRNA": 488, "tRNA": 597, "rRNA": 247}),
        ("viral", {f"Class{i}": 30 for i in range(1, 7)}),
    ],
)
def test_published_sizes(data_home, name, sizes):
    data = fetch_dataset(name)
    assert data.label.value_counts().to_dict() == sizes
    assert data.attrs["positive_class"] == (next(iter(sizes)) if len(sizes) == 2 else None)


def test_viral_letters_are_restored(data_home):
    word = fetch_dataset("sars_cov_2").sequence[0][15_000:15_030].upper()
    assert fetch_dataset("viral").sequence.str.contains(word).any()


@pytest.mark.parametrize("make", [make_coding_sequences, make_repeat_expansions])
def test_simulators_are_seeded(make):
    assert make(6, random_state=1).equals(make(6, random_state=1))
    assert not make(6, random_state=1).equals(make(6, random_state=2))
    assert make(6, min_length=500, max_length=500).sequence.str.len().tolist() == [500] * 6
