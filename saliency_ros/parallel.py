"""Work on all cores, with results in order. Threads suffice, because every hot loop frees the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from saliency_ros.settings import Setting

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Only the main thread hears a signal. Work that may wait for long on another looks at this.
interrupted = threading.Event()


def core_count() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


JOBS = Setting(core_count(), "Threads to work on; by default one for each core.", limits=(1, 1024))


def ordered_map(work: Callable[[_Item], _Result], items: Iterable[_Item], jobs: int) -> Iterator[_Result]:
    """Like `map`, on `jobs` threads. It reads only a little ahead, so memory does not grow with the input."""
    if jobs == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(jobs)
    running: deque[Future[_Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        # From the back, so that nothing that runs has a predecessor that never will.
        while running and running.pop().cancel():
            pass
        pool.shutdown()
