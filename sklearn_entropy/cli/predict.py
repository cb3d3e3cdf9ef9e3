"""``sklearn-entropy predict``."""

from functools import partial

import numpy as np
import pyarrow as pa

from ..encoding.alphabets import get_alphabet
from ..encoding.encoder import as_text, encode
from ..estimators.classifier import EntropyClassifier
from ..io.records import BATCH_LETTERS, Records
from ..io.writing import TABLE_FORMATS, make_table, output_format, table_writer
from ..kernels.letters import has_letters
from .inputs import Inputs, OneClassError, columns, labelled_records, naming_records
from .streaming import in_order


def write_predictions(
    classifier: EntropyClassifier, train: Inputs, query: Inputs, output: str | None, table_format: str | None, jobs: int
) -> None:
    with table_writer(output, output_format(output, table_format, TABLE_FORMATS, "csv")) as write:
        try:
            batches = labelled_records(train)
        except OneClassError as error:
            raise ValueError(f"{error} ({query.sources[-1].path} was taken as the query.)") from error
        with naming_records(*batches):
            classifier.set_params(n_jobs=jobs).fit(*columns(batches))
        for table in in_order(partial(_predictions, classifier), query.batches(BATCH_LETTERS // 4), 1):
            write(table)


def _predictions(classifier: EntropyClassifier, records: Records) -> pa.Table:
    """A record with no usable letter keeps its row, with no label and no probabilities."""
    alphabet, probabilities = get_alphabet(classifier.alphabet_), classifier.predict_proba(records.sequences)
    usable = has_letters(*encode(as_text(records.sequences), alphabet), alphabet.size)
    labels = np.where(usable, classifier.classes_.astype(object)[probabilities.argmax(axis=1)], np.array(None)).tolist()
    probabilities[~usable] = np.nan
    by_class = {f"p_{label}": column for label, column in zip(classifier.classes_, probabilities.T, strict=True)}
    return make_table({"id": records.ids, "label": labels, **by_class})
