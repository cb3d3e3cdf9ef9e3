"""The steps from a sequence to its spectra."""

from numpy.typing import NDArray

from ..._jit import helper, index, inline, signed, splice
from ..letters import is_clean
from .palindromes import split_palindromes
from .pyramid import fold, locate, locate_scattered, start_pyramid
from .refinement import WIDE, count_keys, record_pairs
from .workspace import BUCKET, CELLS_PER_POSITION, PAD, ZERO, Workspace, clear, record_cells

LONG = 1 << 19  # longer texts are first partitioned, so that the rest of the work stays in cache
CHUNK = 1 << 12


@splice
def count_kmers(codes: NDArray, n_letters: int, k_max: int, complement: NDArray, work: Workspace) -> None:
    """Count all k-mers of codes below ``n_letters``. Then call ``read_spectrum`` once for each k.

    With a ``complement`` table, both strands are counted, so each canonical k-mer shows up twice.
    """
    end = _load_text(codes, n_letters, complement, work.text)
    _count_totals(work.text, end, n_letters, k_max, work.totals)
    shared, first_bucket, end_bucket = _partition(end, n_letters, k_max, work) if end > LONG else (ZERO, ZERO, ZERO + 1)
    start = 0
    for bucket in range(first_bucket, end_bucket):
        stop = signed(work.buckets[bucket]) if shared else end - PAD
        positions, start = work.positions[start:stop], stop
        depth, top, size = start_pyramid(CELLS_PER_POSITION * positions.size, k_max - shared, n_letters, work.pyramid)
        if shared:
            locate_scattered(work.text, positions, shared, n_letters, depth, work.keys)
        else:
            for i in range(positions.size):
                positions[i] = PAD + i
            locate(work.text, ZERO + PAD, end, n_letters, depth, work.keys)
        count_keys(positions, shared, depth, top, size, n_letters, k_max, work)
    record_pairs(k_max, work)
    if complement.size:
        split_palindromes(PAD + codes.size, n_letters, k_max, complement, work)


@inline
def _load_text(codes: NDArray, n_letters: int, complement: NDArray, text: NDArray) -> int:
    for i in range(PAD):
        text[i] = n_letters
    for i in range(codes.size):
        text[index(PAD + i)] = codes[i]
    end = PAD + codes.size
    if not complement.size:
        return end
    text[end] = n_letters
    for i in range(codes.size):
        text[index(end + codes.size - i)] = complement[codes[i]]
    return end + codes.size + 1


@inline
def _count_totals(text: NDArray, end: int, n_letters: int, k_max: int, totals: NDArray) -> None:
    clear(totals, k_max + 1)
    run_start = PAD
    for i in range(end if is_clean(text[PAD:end], n_letters) else PAD, end + 1):
        if i == end or text[index(i)] >= n_letters:
            run = i - run_start
            for k in range(1, min(run, k_max) + 1):
                totals[index(k)] += run - k + 1
            run_start = i + 1


@helper
def _partition(end: int, n_letters: int, k_max: int, work: Workspace) -> tuple[int, int, int]:
    """Sort positions into buckets by their last few letters, and record the levels up to there.

    Returns the number of those letters, and the range of ``work.buckets`` that says where each bucket ends.
    """
    buckets, keys, positions = work.buckets, work.keys, work.positions
    depth, top, size = start_pyramid(end // BUCKET, k_max, n_letters, buckets)
    for start in range(PAD, end, CHUNK):
        stop = min(start + CHUNK, end)
        locate(work.text, start, stop, n_letters, depth, keys)
        for i in range(stop - start):
            buckets[keys[i]] += 1
    fold(buckets[:size], ZERO, depth, top, ZERO + WIDE, n_letters, work)
    record_cells(depth, buckets[top:size], ZERO + WIDE, work)
    if depth == k_max:
        return depth, top, top
    placed = 0
    for cell in range(top, size):
        placed, buckets[cell] = placed + buckets[cell], placed
    for start in range(PAD, end, CHUNK):
        stop = min(start + CHUNK, end)
        locate(work.text, start, stop, n_letters, depth, keys)
        for i in range(stop - start):
            key = keys[i]
            if key >= top:
                positions[index(buckets[key])] = start + i
                buckets[key] += 1
    return depth, top, size
