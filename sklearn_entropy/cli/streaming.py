"""Work on batches while the next is read and the last is written."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from joblib import effective_n_jobs
from tqdm import tqdm

from ..io.records import Records
from .inputs import naming_records

Result = TypeVar("Result")


def in_order(function: Callable[[Records], Result], batches: Iterable[Records], jobs: int) -> Iterator[Result]:
    """Map over batches on threads while the caller reads and writes, and show progress on a terminal.

    joblib would keep dispatching while a slow reader of our output lets results pile up.
    """

    def work(records: Records) -> tuple[int, Result]:
        with naming_records(records):
            return len(records.ids), function(records)

    def finish() -> Result:
        n_records, result = pending.popleft().result()
        progress.update(n_records)
        return result

    workers = effective_n_jobs(jobs)
    pending: deque[Future[tuple[int, Result]]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        with tqdm(unit=" records", disable=None, leave=False) as progress:
            for records in batches:
                pending.append(pool.submit(work, records))
                if len(pending) > workers:
                    yield finish()
            while pending:
                yield finish()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
