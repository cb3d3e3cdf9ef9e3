"""Descriptions of the parameters that several estimators share."""

import re
import textwrap
from typing import TypeVar

Documented = TypeVar("Documented")

SHARED = {
    "alphabet": """\
alphabet : {"auto", "dna", "protein"}, default="auto"
    "dna" covers RNA. "auto" is settled once, from all rows together.""",
    "ambiguous": """\
ambiguous : {"skip", "raise"}, default="skip"
    Leave out every word that holds an ambiguity code such as ``N`` or ``X``, or refuse such codes.""",
    "ambiguous_or_keep": """\
ambiguous : {"skip", "raise", "keep"}, default="skip"
    Leave out every k-mer that holds an ambiguity code, refuse such codes, or count each as a letter.""",
    "n_jobs": """\
n_jobs : int, default=None
    The number of threads, or -1 for all cores. It never changes the result.""",
    "alphabet_": """\
alphabet_ : {"dna", "protein"}
    The alphabet settled in ``fit``.""",
    "kmer_entropy": """\
k_max : int, default=24
    The longest k-mer, at most 64. A k too long for a sequence gives 0.
canonical : bool, default=False
    Count a k-mer and its reverse complement as one. Nucleotides only.
scale : {"raw", "max"}, default="raw"
    "max" divides by the largest entropy that this length and k allow, which gives 0 to 1.""",
}


def shared_parameters(documented: Documented) -> Documented:
    """Replace each docstring line of the form ``{name}`` with the shared description."""
    documented.__doc__ = re.sub(
        r"^( *)\{(\w+)\}$",
        lambda line: textwrap.indent(SHARED[line[2]], line[1]),
        documented.__doc__ or "",
        flags=re.MULTILINE,
    )
    return documented
