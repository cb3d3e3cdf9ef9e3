"""Download, check and assemble the public data sets."""

import os
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pooch
from Bio.SeqIO.FastaIO import SimpleFastaParser

from ..io.reading import Source, read_sequences, read_sources, sequence_frame
from .registry import DATASETS, RemoteFile, remote_files

DataHome = str | os.PathLike[str] | None


def fetch_dataset(name: str, *, data_home: DataHome = None) -> pd.DataFrame:
    """Return a data set of one of the two papers, downloading it on first use.

    Parameters
    ----------
    name : str
        One of ``lncrna``, ``circrna``, ``phage_virion``, ``sigma70``, ``anticancer``, ``sars_cov_2``,
        ``recombination``, ``hiv_crf``, ``bacterial_rna`` and ``viral``.
    data_home : path, optional
        The cache folder. By default ``SKLEARN_ENTROPY_DATA``, else the user's cache folder.

    Returns
    -------
    pandas.DataFrame
        Columns ``id``, ``sequence`` and ``label``. Its ``attrs`` give the ``description``, ``credit``,
        ``positive_class``, ``paper_name`` and ``status`` ("exact" or "stand-in").
    """
    if name not in DATASETS:
        raise ValueError(f"There is no data set {name!r}. Choose from: {', '.join(DATASETS)}.")
    sources = [Source(str(fetch_file(remote, data_home)), remote.label or None) for remote in remote_files()[name]]
    data = _ASSEMBLERS.get(name, read_sources)(sources)
    data.attrs.update(DATASETS[name]._asdict(), name=name)
    return data


def fetch_file(remote: RemoteFile, data_home: DataHome = None) -> Path:
    """Return the path of a checked copy. Nothing is written if the cache has one."""
    home = data_home or os.environ.get("SKLEARN_ENTROPY_DATA") or pooch.os_cache("sklearn-entropy")
    path = Path(home).expanduser().absolute() / remote.file
    if path.is_file() and pooch.file_hash(str(path)) == remote.sha256:
        return path
    try:
        pooch.retrieve(remote.url, remote.sha256, path.name, path.parent, progressbar=sys.stderr.isatty())
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if "SHA256" in str(error) else type(error).__name__
        raise OSError(
            f"Could not download {remote.url} ({cause}). Fetch it another way and save it as {path}"
        ) from error
    return path


def _circrna(sources: list[Source]) -> pd.DataFrame:
    parts = []
    with tarfile.open(sources[0].path) as archive, TemporaryDirectory() as folder:
        for label in ("circRNA", "lncRNA"):
            member = archive.extractfile(f"Case Study II/3-problem/{label}.fasta")
            assert member is not None
            path = Path(folder, f"{label}.fasta")
            path.write_bytes(member.read())
            parts.append(read_sequences(path).head(500))
    return pd.concat(parts, ignore_index=True)


def _recombination(sources: list[Source]) -> pd.DataFrame:
    data = read_sources(sources)
    with open(sources[0].path, encoding="utf-8") as file:
        return sequence_frame(data.id, data.sequence, [title.split()[-1] for title, _ in SimpleFastaParser(file)])


def _hiv_crf(sources: list[Source]) -> pd.DataFrame:
    data = read_sources(sources[:1])
    subtypes = pd.read_csv(sources[1].path, names=["id", "subtype"], index_col="id").subtype
    labels = ["CRF" if subtypes[name].removeprefix("HIV1_")[0].isdigit() else "pure" for name in data.id]
    return sequence_frame(data.id, data.sequence, labels)


def _bacterial_rna(sources: list[Source]) -> pd.DataFrame:
    """One published file has a header glued to the sequence before it, so start each header on a new line."""
    with TemporaryDirectory() as folder:
        mended = [Source(os.path.join(folder, Path(path).name), label) for path, label in sources]
        for source, copy in zip(sources, mended, strict=True):
            Path(copy.path).write_bytes(Path(source.path).read_bytes().replace(b">", b"\n>"))
        return read_sources(mended)


def _viral(sources: list[Source]) -> pd.DataFrame:
    data = read_sources(sources)
    restore = str.maketrans("ACGT", "GTCA")
    return sequence_frame(data.id, [sequence.translate(restore) for sequence in data.sequence], data.label)


_ASSEMBLERS = {
    "circrna": _circrna,
    "recombination": _recombination,
    "hiv_crf": _hiv_crf,
    "bacterial_rna": _bacterial_rna,
    "viral": _viral,
}
