"""Cut a long job into blocks, and share them among the processor's cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil
from typing import Any

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from knnlab.core.ragged import slices
from knnlab.core.table import Array

MOST_THREADS = 4  # each holds a table of distances, so more would cost memory


@cache
def _libraries() -> ThreadpoolController:
    """The loaded libraries that start threads of their own, such as NumPy's BLAS."""
    return ThreadpoolController()


@cache
def _cores() -> int:
    return cpu_count()


def allowed_threads() -> int:
    """Obeys OMP_NUM_THREADS and its kin, which joblib sets in each of its workers."""
    limits = [library.num_threads for library in _libraries().lib_controllers]
    return min(_cores(), MOST_THREADS, *limits)


def in_blocks(work: Callable[[Array], Array], count: int, size: int, threads: int = 1) -> Array:
    """Call `work` on the positions 0 to `count` - 1, up to `size` at a time. Join its answers."""
    blocks_for_each_thread = ceil(count / max(size, 1) / threads)
    even_size = ceil(count / (blocks_for_each_thread * threads))
    positions = np.arange(count)
    blocks = [positions[part] for part in slices(count, even_size)]
    return np.concatenate(in_threads(work, blocks, threads))


def in_threads(work: Callable[[Any], Any], parts: list[Any], threads: int) -> list[Any]:
    """Call `work` on each part, and list the results in the order of the parts."""
    if threads == 1 or len(parts) == 1:
        return [work(part) for part in parts]
    # Our threads keep the cores busy, so a matrix product must not start threads of its own.
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))
