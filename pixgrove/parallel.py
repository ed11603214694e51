"""Work spread over the cores, one thread each, with results in order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext

from threadpoolctl import threadpool_limits

CORES = os.process_cpu_count() or 1
_pool = threading.local()


def parallel_map[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `map`, for work that releases the GIL. Only a few results wait in memory at a time."""
    limit = nullcontext() if hasattr(_pool, "inside") else threadpool_limits(1, user_api="blas")
    with limit, ThreadPoolExecutor(CORES, "", setattr, (_pool, "inside", True)) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * CORES:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def spans(count: int, length: int) -> list[slice]:
    return [slice(start, min(start + length, count)) for start in range(0, count, length)]
