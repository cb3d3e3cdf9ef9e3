"""The subcommands' options and help. The work is in one module for each."""

from enum import StrEnum
from typing import Annotated

from typer import Exit, Option, Typer

from .. import __version__
from . import options as opt

app = Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, no_args_is_help=False)


class Entropy(StrEnum):
    tsallis = "tsallis"
    renyi = "renyi"
    shannon = "shannon"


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
    sequence_column: opt.Column = None,
    id_column: opt.Column = None,
    label_column: opt.Column = None,
    sheet: opt.Sheet = None,
) -> None:
    """Write the k-mer entropies of each record as a table: id, the features, label."""
    from ..estimators.kmer_entropy import KMER_ENTROPIES
    from .features import write_features
    from .inputs import Inputs, TableOptions

    featurizer = KMER_ENTROPIES[entropy](
        k_max=k_max, canonical=canonical, scale=scale, ambiguous=ambiguous, alphabet=alphabet.value
    )
    if q:
        if entropy == Entropy.shannon:
            raise ValueError("--q does not apply to Shannon entropy.")
        featurizer.set_params(q=opt.numbers("--q", q))
    inputs = Inputs.parse(files, TableOptions(sequence_column, id_column, label_column, sheet), output)
    write_features(featurizer, inputs, output, table_format, jobs)
