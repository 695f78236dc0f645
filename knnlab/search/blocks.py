"""Cut work into blocks that fit the processor's cache, and share them among its cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from knnlab.table import Array

Result = TypeVar("Result")

BLOCK = 2**16  # numbers
MOST_THREADS = 4  # each holds a table of distances, so more would cost memory


def blocks(count: int, width: int, size: int = BLOCK) -> Iterator[slice]:
    """Cut `count` rows of `width` numbers each into slices of about `size` numbers."""
    step = max(1, size // max(width, 1))
    return (slice(start, start + step) for start in range(0, count, step))


@cache
def _machine() -> tuple[ThreadpoolController, int]:
    return ThreadpoolController(), min(cpu_count(), MOST_THREADS)


def in_parallel(
    work: Callable[[Array], Result], rows: Array, most_rows: int, heavy: bool
) -> list[Result]:
    """Call `work` on parts of `rows`, in threads if the work is heavy."""
    parts, threads = -(-len(rows) // most_rows), 1
    if heavy:
        pools, cores = _machine()
        # Obey OMP_NUM_THREADS and its kin, which joblib sets in each of its workers.
        allowed = min((pool.num_threads for pool in pools.lib_controllers), default=1)
        threads = min(cores, allowed, len(rows))
    if threads == 1:
        return [work(part) for part in np.array_split(rows, parts)]
    with pools.limit(limits=1, user_api="blas"):
        executor = ThreadPoolExecutor(threads)
        try:
            parts = min(-(-parts // threads) * threads, len(rows))
            return list(executor.map(work, np.array_split(rows, parts)))
        finally:
            executor.shutdown(cancel_futures=True)  # an interrupt must not wait for every part
