"""The correction that turns counts of both strands into canonical counts."""

from numpy.typing import NDArray

from ..._jit import helper, index, signed
from .workspace import PAD, SMALL, Workspace, clear, record


@helper
def split_palindromes(end: int, n_letters: int, k_max: int, complement: NDArray, work: Workspace) -> None:
    """A k-mer that is its own reverse complement was counted as one of 2c. Make it two of c, like the rest."""
    text, positions, keys, table = work.text, work.positions, work.keys, work.table
    for shortest in range(1, 3):
        n, n_groups = end - PAD, 1
        for k in range(shortest, k_max + 1, 2):
            kept = 0
            for i in range(n):
                position = PAD + i if k == shortest else positions[i] + 1
                group = 0 if k == shortest else table[keys[i]]
                letter = text[index(position)]
                positions[index(kept)], keys[index(kept)] = position, group * n_letters + letter
                mirrored = text[index(position - k + 1)] == complement[index(min(letter, n_letters - 1))]
                kept += mirrored & (letter < n_letters)
            n, n_keys, n_groups = kept, n_groups * n_letters, 0
            clear(table, n_keys)
            for i in range(n):
                table[keys[i]] += 1
            for key in range(n_keys):
                if table[key]:
                    _halve(k, signed(table[key]), work)
                    table[key] = n_groups
                    n_groups += 1


@helper
def _halve(k: int, count: int, work: Workspace) -> None:
    if 2 * count < SMALL:
        work.small[k, 2 * count] -= 1
    else:
        work.n_large[k] -= 1
        i = work.n_large[k]
        while work.large[k, i] != 2 * count:
            i -= 1
        work.large[k, i] = work.large[k, work.n_large[k]]
    record(k, count, work)
    record(k, count, work)
