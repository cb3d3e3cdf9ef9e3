"""``sklearn-entropy features``."""

from functools import partial

import pyarrow as pa
from sklearn.base import clone

from ..estimators.base import SequenceFeaturizer
from ..io.records import BATCH_LETTERS, Records
from ..io.writing import TABLE_FORMATS, make_table, output_format, table_writer
from .inputs import Inputs, settle_stream
from .streaming import in_order

USUAL_COLUMNS = 64


def write_features(
    featurizer: SequenceFeaturizer, inputs: Inputs, output: str | None, table_format: str | None, jobs: int
) -> None:
    table_format = output_format(output, table_format, TABLE_FORMATS, "csv")
    alphabet, batches = settle_stream(inputs.batches(batch_letters(featurizer)), featurizer.alphabet)
    fit_to_alphabet(featurizer, alphabet)
    with table_writer(output, table_format) as write:
        for table in in_order(partial(feature_table, featurizer), batches, jobs):
            write(table)


def fit_to_alphabet(featurizer: SequenceFeaturizer, alphabet: str) -> SequenceFeaturizer:
    """The alphabet is all that these featurizers learn."""
    return featurizer.set_params(alphabet=alphabet).fit([""])


def batch_letters(featurizer: SequenceFeaturizer) -> int:
    """Smaller batches for wide tables, so that a hundred values of q take no more memory than one."""
    n_columns = len(fit_to_alphabet(clone(featurizer), "dna").get_feature_names_out())
    return BATCH_LETTERS * USUAL_COLUMNS // max(n_columns, USUAL_COLUMNS)


def feature_table(featurizer: SequenceFeaturizer, records: Records) -> pa.Table:
    features = dict(zip(featurizer.get_feature_names_out(), featurizer.transform(records.sequences).T, strict=True))
    return make_table({"id": records.ids, **features, "label": records.labels})
