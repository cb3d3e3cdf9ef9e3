"""``sklearn-entropy compare``."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import pandas as pd

from ..datasets import fetch_dataset
from ..evaluation.comparison import compare
from ..evaluation.metrics import METRICS
from ..io.records import Records
from ..io.writing import TABLE_FORMATS, atomic_output, is_standard_output, make_table, output_format, table_writer
from .inputs import Inputs, columns, labelled_records, naming_records


def run_comparison(inputs: Inputs, dataset: str | None, output: str | None, plot: str | None, **options: Any) -> None:
    if bool(inputs.sources) == bool(dataset):
        raise ValueError("Give either files (one for each class, or a labelled table) or --dataset NAME.")
    if plot and (picture_format := Path(plot).suffix.lower()[1:]) not in ("png", "svg", "pdf"):
        raise ValueError("End the plot's name in .png, .svg or .pdf.")
    notes = []
    if dataset:
        data = fetch_dataset(dataset)
        notes.append(f"{dataset} ({data.attrs['status']}): {data.attrs['description']} Credit: {data.attrs['credit']}")
        options["pos_label"] = options["pos_label"] or data.attrs["positive_class"]
        batches = [Records(dataset, data.id.tolist(), data.sequence.tolist(), data.label.tolist())]
    else:
        batches = labelled_records(inputs)
    with ExitStack() as stack:
        # Opened first, so that a bad path fails before the work.
        write = (
            stack.enter_context(table_writer(output, output_format(output, None, TABLE_FORMATS, "csv")))
            if output
            else None
        )
        picture = stack.enter_context(atomic_output(plot)) if plot else None
        with naming_records(*batches):
            results = compare(*columns(batches), **options)
        if write:
            write(make_table({str(name): _cells(column) for name, column in results.items()}))
        if picture:
            _draw(results, picture, picture_format)
    print(*notes, _readable(results), sep="\n", file=sys.stderr if output and is_standard_output(output) else None)


def _readable(results: pd.DataFrame) -> str:
    best_first = results.sort_values("accuracy", ascending=False, kind="stable")
    shown = best_first[["features", "classifier", *METRICS, "fit_time"]].rename(
        columns={"balanced_accuracy": "balanced"}
    )
    shown["features"] += best_first.control.map({True: " (control)", False: ""})
    if best_first.accuracy_low.notna().any():
        shown.insert(
            3, "95% interval", [f"{row.accuracy_low:.3f}-{row.accuracy_high:.3f}" for row in best_first.itertuples()]
        )
    positive = results.attrs["pos_label"]
    note = "are macro averages" if positive is None else f"are for {positive!r}"
    table = shown.to_string(index=False, float_format="{:.3f}".format)
    return f"{table}\nRecall and F1 {note}. Fit time is in seconds a fold."


def _cells(column: pd.Series) -> Any:
    return column.to_numpy() if pd.api.types.is_numeric_dtype(column) else list(map(str, column))


def _draw(results: pd.DataFrame, file: IO[bytes], picture_format: str) -> None:
    from matplotlib import pyplot as plt

    from ..plot import plot_comparison

    plt.switch_backend("agg")
    plot_comparison(results)
    plt.savefig(file, format=picture_format, dpi=150)
