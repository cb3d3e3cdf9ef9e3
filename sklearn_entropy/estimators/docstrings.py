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
    "target_len": """\
target_len : int, default=300
    The length of a crop. A sequence no longer than this comes back whole.""",
    "offset_ratio": """\
offset_ratio : float, default=0.01
    How far from the centre a crop may start, as a share of the spare length. 0.5 reaches both ends.""",
    "n_candidates": """\
n_candidates : int or "all", default=16
    The number of random windows that compete for each crop. "all" searches every allowed start.""",
    "weights": """\
alpha, beta : float, default=1.0 and 0.0
    The weights of the complexity's misfit and of the distance from the centre, which runs from 0 to 1.""",
    "pick": """\
pick : {"closest", "min", "max"}, default="closest"
    Keep the candidate most like the whole sequence, the least complex, or the most complex.""",
    "random_state": """\
random_state : int, RandomState or None, default=None
    Makes the result repeatable.""",
    "seed_": """\
seed_ : int
    The seed drawn in ``fit``.""",
    "classes_": """\
classes_ : numpy.ndarray
    The labels, in the order of the columns of ``predict_proba``.""",
    "kmer_entropy": """\
k_max : int, default=24
    The longest k-mer, at most 64. A k too long for a sequence gives 0.
canonical : bool, default=False
    Count a k-mer and its reverse complement as one. Nucleotides only.
scale : {"raw", "max", "random"}, default="raw"
    "max" divides by the largest entropy that this length and k allow, which gives 0 to 1. "random"
    subtracts the mean over seeded shuffles of the sequence (at k = 1, over evenly drawn letters), so that
    the value measures structure and not length.""",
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
