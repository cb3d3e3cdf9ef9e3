"""``sklearn-entropy features --scheduler``: each input file becomes one Parquet part, on a Dask worker."""

import os
import shutil
import sys
from pathlib import Path

from tqdm import tqdm

from .._optional import require
from ..estimators.base import SequenceFeaturizer
from ..io.writing import TABLE_FORMATS, output_format, staging_path, table_writer
from .features import batch_letters, feature_table, fit_to_alphabet
from .inputs import Inputs, naming_records, settle_stream


def write_parts(
    featurizer: SequenceFeaturizer, inputs: Inputs, output: str | None, table_format: str | None, address: str
) -> None:
    """The workers must see the same files as this process. The folder appears only once it is whole."""
    distributed = require("distributed", "dask")
    if output in (None, "-") or output_format(output, table_format, TABLE_FORMATS, "parquet") != "parquet":
        raise ValueError("--scheduler writes Parquet parts into a folder. Name it with -o.")
    folder = Path(str(output)).resolve()
    if folder.exists() and (folder == Path.cwd() or not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{output} exists. Name a new folder, so that no old part is mixed in.")
    if not all(os.path.isfile(source.path) for source in inputs.sources):
        raise ValueError("--scheduler needs regular files, which the workers can open too.")
    letters = batch_letters(featurizer)
    fit_to_alphabet(featurizer, settle_stream(inputs.batches(letters), featurizer.alphabet)[0])
    sources = [source._replace(path=os.path.abspath(source.path)) for source in inputs.sources]
    staging = staging_path(folder)
    staging.mkdir()
    try:
        with distributed.Client(address) as client:
            if not client.nthreads():
                print(f"Waiting for workers at {address}", file=sys.stderr)
            parts = [
                client.submit(
                    _write_part,
                    featurizer,
                    Inputs([source], inputs.options),
                    staging / f"part-{i:06}.parquet",
                    pure=False,
                )
                for i, source in enumerate(sources)
            ]
            for part in tqdm(distributed.as_completed(parts), total=len(parts), unit="file", disable=None, leave=False):
                part.result()
        for unfinished in staging.glob(".*"):  # what killed workers left
            unfinished.unlink()
        if folder.exists():
            shutil.copymode(folder, staging)
        os.replace(staging, folder)
    except (distributed.KilledWorker, distributed.CancelledError) as error:
        raise OSError(f"The cluster could not finish: {error}") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _write_part(featurizer: SequenceFeaturizer, inputs: Inputs, path: Path) -> None:
    with table_writer(path, "parquet") as write:
        for records in inputs.batches(batch_letters(featurizer)):
            with naming_records(records):
                write(feature_table(featurizer, records))
