"""k-mer entropies of every sequence in a batch."""

import numpy as np
from numpy.typing import NDArray

from .._jit import index, inline, lean_kernel
from .entropy import fill_terms, spectrum_entropies
from .letters import is_clean
from .spectrum import Workspace, count_kmers, has_repeats, make_workspace, read_spectrum

TABULATED_COUNTS = 2048
N_BASES = 4


def kmer_entropies(
    codes: NDArray,
    offsets: NDArray,
    n_letters: int,
    k_max: int,
    complement: NDArray,
    qs: NDArray,
    renyi: bool,
    to_max: bool,
) -> NDArray[np.float64]:
    """Return entropies of shape (rows, q, k). With ``to_max``, each is divided by the largest possible."""
    longest = int(np.diff(offsets).max(initial=0))
    work = make_workspace(longest, n_letters, k_max, complement.size > 0)
    terms = np.empty((min(longest + 1, TABULATED_COUNTS, codes.size // 8), qs.size))
    unrepeated = np.full(terms.shape, np.nan)  # [total]: the entropy where no k-mer repeats, filled on use
    n_words = _possible_words(n_letters, k_max, complement) if to_max else np.empty(0, np.int64)
    out = np.empty((offsets.size - 1, qs.size, k_max))
    _fill(
        codes,
        offsets,
        n_letters,
        complement,
        qs,
        renyi,
        n_words,
        terms,
        unrepeated,
        work,
        np.empty((2, qs.size)),
        out,
    )
    return out


def _possible_words(n_letters: int, k_max: int, complement: NDArray) -> NDArray[np.int64]:
    """How many different k-mers there are, for k from 0, capped above any sequence's length."""
    own_complement = int((complement == np.arange(complement.size))[:n_letters].sum())
    words = [n_letters**k for k in range(k_max + 1)]
    if complement.size:
        words = [(n + n_letters ** (k // 2) * own_complement ** (k % 2)) // 2 for k, n in enumerate(words)]
    return np.array([min(n, 2**40) for n in words], dtype=np.int64)


@lean_kernel
def _fill(
    codes: NDArray,
    offsets: NDArray,
    n_letters: int,
    complement: NDArray,
    qs: NDArray,
    renyi: bool,
    n_words: NDArray,
    terms: NDArray,
    unrepeated: NDArray,
    work: Workspace,
    scratch: NDArray,
    out: NDArray,
) -> None:
    fill_terms(qs, terms)
    for row in range(out.shape[0]):
        letters = codes[offsets[row] : offsets[row + 1]]
        only_bases = n_letters > N_BASES and is_clean(letters, N_BASES)  # fewer letters make deeper direct tables
        count_kmers(letters, N_BASES if only_bases else n_letters, out.shape[2], complement, work)
        _fill_row(2 if complement.size else 1, qs, renyi, n_words, terms, unrepeated, work, scratch, out[row])


@inline
def _fill_row(
    n_strands: int,
    qs: NDArray,
    renyi: bool,
    n_words: NDArray,
    terms: NDArray,
    unrepeated: NDArray,
    work: Workspace,
    scratch: NDArray,
    out: NDArray,
) -> None:
    values, largest = scratch[0], scratch[1]
    totals, to_one_strand, last = work.totals, n_strands - 1, out.shape[1]
    while last and _is_unrepeated(last, to_one_strand, unrepeated, work):
        if np.isnan(unrepeated[index(totals[index(last)] >> to_one_strand), 0]):
            break
        last -= 1
    for j in range(qs.size):
        for k in range(last, out.shape[1]):
            out[j, index(k)] = unrepeated[index(totals[index(k + 1)] >> to_one_strand), j]
    for k in range(1, last + 1):
        total = totals[k] >> to_one_strand
        reusable = not n_words.size and _is_unrepeated(k, to_one_strand, unrepeated, work)
        n = read_spectrum(k, n_strands, work)
        if total == 0:
            for j in range(qs.size):
                out[j, k - 1] = 0.0 if totals[1] else np.nan
            continue
        spectrum_entropies(work.counts, work.weights, n, total, qs, renyi, terms, values)
        if n_words.size:
            n = _even_spectrum(total, min(total, n_words[k]), work)
            spectrum_entropies(work.counts, work.weights, n, total, qs, renyi, terms, largest)
            for j in range(qs.size):
                values[j] = min(values[j] / largest[j], 1.0) if largest[j] > 0 else 0.0
        for j in range(qs.size):
            out[j, k - 1] = values[j]
            if reusable:
                unrepeated[total, j] = values[j]


@inline
def _is_unrepeated(k: int, to_one_strand: int, unrepeated: NDArray, work: Workspace) -> bool:
    """Whether level k has no repeat, and so few k-mers that ``unrepeated`` has a row for it."""
    return work.totals[index(k)] >> to_one_strand < unrepeated.shape[0] and not has_repeats(k, work)


@inline
def _even_spectrum(total: int, n_words: int, work: Workspace) -> int:
    """The spectrum of highest entropy: ``total`` k-mers spread as evenly as whole counts allow."""
    count, spare = divmod(total, n_words)
    work.counts[0], work.weights[0] = count, n_words - spare
    work.counts[1], work.weights[1] = count + 1, spare
    return 2 if spare else 1
