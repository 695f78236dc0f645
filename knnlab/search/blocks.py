"""Cut work into blocks that fit the processor's cache, and share them among its cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil
from typing import TypeVar

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from knnlab.table import Array

Result = TypeVar("Result")

BLOCK = 2**16  # numbers
MOST_THREADS = 4  # each holds a table of distances, so more would cost memory
WORTH_THREADS = 3_000_000  # nanoseconds of work

# After freeing one large array, Linux's allocator keeps the memory of smaller ones for reuse.
# Otherwise it hands back each block's scratch space, and fetching that again doubles the time.
np.empty(30_000_000, dtype=np.uint8)


def blocks(count: int, width: int, size: int = BLOCK) -> Iterator[slice]:
    """Cut `count` rows of `width` numbers each into slices of about `size` numbers."""
    step = max(1, size // max(width, 1))
    return (slice(start, start + step) for start in range(0, count, step))


@cache
def _machine() -> tuple[ThreadpoolController, int]:
    return ThreadpoolController(), min(cpu_count(), MOST_THREADS)


def in_parallel(
    work: Callable[[Array], Result], rows: Array, most_rows: int, nanoseconds: float
) -> list[Result]:
    """Call `work` on parts of `rows`, in threads if all of it is expected to take long enough."""
    threads = 1
    if nanoseconds > WORTH_THREADS:
        pools, cores = _machine()
        # Obey OMP_NUM_THREADS and its kin, which joblib sets in each of its workers.
        allowed = min((pool.num_threads for pool in pools.lib_controllers), default=1)
        threads = min(cores, allowed, len(rows))
    if threads == 1:
        return [work(rows[part]) for part in blocks(len(rows), 1, most_rows)]
    with pools.limit(limits=1, user_api="blas"):
        executor = ThreadPoolExecutor(threads)
        try:
            parts = min(ceil(len(rows) / most_rows / threads) * threads, len(rows))
            return list(executor.map(work, np.array_split(rows, parts)))
        finally:
            executor.shutdown(cancel_futures=True)  # an interrupt must not wait for every part
