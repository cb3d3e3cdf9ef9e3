"""The subcommands' options and help. The work is in one module for each."""

from enum import StrEnum
from itertools import takewhile
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer
from typer.core import TyperCommand

from .. import __version__
from . import options as opt

app = Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=False)


class Entropy(StrEnum):
    tsallis = "tsallis"
    renyi = "renyi"
    shannon = "shannon"


class ScanFormat(StrEnum):
    bedgraph = "bedgraph"
    bed = "bed"
    fasta = "fasta"


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"sklearn-entropy {__version__}")
        raise Exit


@app.callback()
def root(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Information-theoretic features for DNA, RNA and protein sequences."""


@app.command()
def features(
    files: opt.Files,
    output: opt.Output = None,
    entropy: Annotated[Entropy, Option(help="tsallis is the paper's.")] = Entropy.renyi,
    q: Annotated[list[str] | None, Option("--q", help="The entropic index, or several: 0.5,2,4. [default: 2]")] = None,
    k_max: Annotated[int, Option(help="The longest k-mer, at most 64.")] = 24,
    canonical: Annotated[bool, Option("--canonical", help="Merge reverse complements.")] = False,
    scale: Annotated[str, Option(help="raw, max or random.")] = "raw",
    ambiguous: Annotated[str, Option(help="skip, raise or keep ambiguity codes such as N.")] = "skip",
    alphabet: opt.AlphabetChoice = opt.Alphabet.auto,
    jobs: opt.Jobs = 1,
    table_format: opt.Format = None,
    scheduler: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="Let a Dask cluster (not --jobs) write Parquet parts into the new folder -o.",
        ),
    ] = None,
    sequence_column: opt.Column = None,
    id_column: opt.Column = None,
    label_column: opt.Column = None,
    sheet: opt.Sheet = None,
) -> None:
    """Write the k-mer entropies of each record as a table: id, the features, label."""
    from ..estimators.kmer_entropy import KMER_ENTROPIES
    from ..io.tables import TableOptions
    from .features import write_features
    from .inputs import Inputs

    featurizer = KMER_ENTROPIES[entropy](
        k_max=k_max, canonical=canonical, scale=scale, ambiguous=ambiguous, alphabet=alphabet.value
    )
    if q:
        if entropy == Entropy.shannon:
            raise ValueError("--q does not apply to Shannon entropy.")
        featurizer.set_params(q=opt.numbers("--q", q))
    inputs = Inputs.parse(files, TableOptions(sequence_column, id_column, label_column, sheet), output)
    if scheduler is None:
        write_features(featurizer, inputs, output, table_format, jobs)
    else:
        from .cluster import write_parts

        write_parts(featurizer, inputs, output, table_format, scheduler)


@app.command()
def scan(
    file: Annotated[str, Argument(metavar="FILE", help="A FASTA, FASTQ or table file, plain or compressed.")],
    output: opt.Output = None,
    below: Annotated[
        float | None,
        Option(metavar="P", help="Write the intervals whose rank is below P. [default for BED and FASTA: 1e-6]"),
    ] = None,
    scan_format: Annotated[
        ScanFormat | None,
        Option("--format", help="[default: from the output's name, else bed with --below, else bedgraph]"),
    ] = None,
    window: Annotated[int | None, Option(help="Letters in a window. [default: 80; protein 24]")] = None,
    step: Annotated[int | None, Option(help="[default: 1 for masking, the window for bedGraph]")] = None,
    n: Annotated[int | None, Option("--n", "-n", help="The tuple size. [default: 4; protein 2]")] = None,
    null: Annotated[str, Option(help="Rank among words of the record's composition, or uniform ones.")] = "composition",
    trim: Annotated[bool, Option(help="Cut the ends of an interval back to the words that repeat.")] = True,
    measure: Annotated[
        str, Option(help="For bedGraph: log_ratio, ratio, entropy, shannon, renyi or tsallis.")
    ] = "log_ratio",
    k: Annotated[int, Option("--k", "-k", help="The k-mer size of shannon, renyi and tsallis.")] = 1,
    q: Annotated[float, Option("--q", help="The entropic index of renyi and tsallis.")] = 2.0,
    alphabet: opt.AlphabetChoice = opt.Alphabet.auto,
    sequence_column: opt.Column = None,
    id_column: opt.Column = None,
    sheet: opt.Sheet = None,
) -> None:
    """Write a complexity profile as bedGraph, or low-complexity intervals as BED or soft-masked FASTA."""
    from ..io.tables import TableOptions
    from .inputs import Inputs
    from .scan import write_scan

    inputs = Inputs.parse([file], TableOptions(sequence_column, id_column, None, sheet), output)
    settings = {"window": window, "step": step, "n": n, "null": null, "measure": measure, "k": k, "q": q}
    write_scan(inputs, output, scan_format, alphabet.value, below, trim, **settings)


@app.command()
def compare(
    files: Annotated[list[str] | None, Argument(metavar="FILE", help=opt.FILES_HELP)] = None,
    dataset: Annotated[str | None, Option(help="A public data set instead of files, such as lncrna.")] = None,
    features: Annotated[
        list[str] | None, Option(help="From tsallis,renyi,shannon,rank_ratio,svd (the default) and umap.")
    ] = None,
    classifiers: Annotated[
        list[str] | None,
        Option(help="From gaussian_nb,random_forest,entropy_classifier (the default) and bagging,mlp,catboost,cnn."),
    ] = None,
    cv: Annotated[str, Option(help="A number of folds, or holdout for a 70/30 split.")] = "5",
    repeats: Annotated[int, Option(help="Repeat with new shuffles.")] = 1,
    groups: Annotated[
        str, Option(help="What stays on one side of a split: identical, similarity or none.")
    ] = "identical",
    similarity: Annotated[float, Option(help="The share of k-mers that makes a near copy.")] = 0.5,
    positive: Annotated[str | None, Option(help="The class that recall and F1 are for. [default: macro]")] = None,
    q: Annotated[list[str] | None, Option("--q", help="Values of q to search inside each fold: 0.5,2,4.")] = None,
    T: Annotated[list[str] | None, Option("--T", help="Block sizes to search likewise.")] = None,
    n: Annotated[list[str] | None, Option("--n", help="Tuple sizes to search likewise.")] = None,
    output: Annotated[
        str | None, Option("--output", "-o", help="Also write every figure to a CSV, TSV or Parquet file.")
    ] = None,
    plot: Annotated[str | None, Option(help="Also write a PNG, SVG or PDF plot.")] = None,
    alphabet: opt.AlphabetChoice = opt.Alphabet.auto,
    seed: opt.Seed = 0,
    jobs: opt.Jobs = 1,
    sequence_column: opt.Column = None,
    id_column: opt.Column = None,
    label_column: opt.Column = None,
    sheet: opt.Sheet = None,
) -> None:
    """Cross-validate features and classifiers beside three controls. Give one file a class, or a labelled table."""
    from ..io.tables import TableOptions
    from .compare import run_comparison
    from .inputs import Inputs

    searched = {"q": (q, float), "T": (T, int), "n": (n, int)}
    chosen = {"features": features, "classifiers": classifiers}
    run_comparison(
        Inputs.parse(files or [], TableOptions(sequence_column, id_column, label_column, sheet), output, plot),
        dataset,
        output,
        plot,
        **{name: opt.words(values) for name, values in chosen.items() if values},
        cv=int(cv) if cv.isdecimal() else cv,
        n_repeats=repeats,
        groups=None if groups == "none" else groups,
        similarity=similarity,
        param_grid={
            name: opt.numbers(f"--{name}", values, kind) for name, (values, kind) in searched.items() if values
        },
        pos_label=positive,
        alphabet=alphabet.value,
        random_state=seed,
        n_jobs=jobs,
    )


class _RememberArguments(TyperCommand):
    """--train takes several files, so a file's place among the arguments says what it is."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta["before_train"] = list(takewhile(lambda word: word.partition("=")[0] != "--train", args))
        return super().parse_args(ctx, args)


@app.command(cls=_RememberArguments)
def predict(
    context: Context,
    files: Annotated[
        list[str], Argument(metavar="QUERY", help="The file to classify: the last one, or those before --train.")
    ],
    train: Annotated[list[str], Option(metavar="FILE...", help=f"Training files, up to the query. {opt.FILES_HELP}")],
    output: opt.Output = None,
    alphabet: opt.AlphabetChoice = opt.Alphabet.auto,
    seed: opt.Seed = 0,
    jobs: opt.Jobs = 1,
    table_format: opt.Format = None,
    sequence_column: opt.Column = None,
    id_column: opt.Column = None,
    label_column: opt.Column = None,
    sheet: opt.Sheet = None,
) -> None:
    """Train an EntropyClassifier, then write each query record's id, label and class probabilities.

    Example: sklearn-entropy predict --train lncRNA.fasta mRNA.fasta unknown.fasta
    """
    from ..estimators.classifier import EntropyClassifier
    from ..io.tables import TableOptions
    from .inputs import Inputs
    from .predict import write_predictions

    options = TableOptions(sequence_column, id_column, label_column, sheet)
    n_first = len(files) if len(train) > 1 else sum(file in context.meta["before_train"] for file in files)
    queries, others = (files[:n_first], files[n_first:]) if n_first else (files[-1:], files[:-1])
    write_predictions(
        EntropyClassifier(alphabet=alphabet.value, random_state=seed),
        Inputs.parse(train + others, options, output),
        Inputs.parse(queries, options._replace(label=None), output),
        output,
        table_format,
        jobs,
    )
