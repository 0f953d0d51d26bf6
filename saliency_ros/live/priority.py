"""Lets a heavy model's thread yield the processor to the light ones."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_HEAVY_S = 0.015
_HEAVY_FRAMES = 5  # in a row, so that a new frame size, with its set-up, does not count
_NICENESS = 10


class Courtesy:
    """Lowers the calling thread's priority once its frames prove heavy. Linux lets no one raise it again."""

    def __init__(self) -> None:
        self._heavy_frames = 0

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Count the processor time of one frame."""
        started_s = time.thread_time()
        yield
        if self._heavy_frames < _HEAVY_FRAMES:
            self._heavy_frames = self._heavy_frames + 1 if time.thread_time() - started_s > _HEAVY_S else 0
            if self._heavy_frames == _HEAVY_FRAMES:
                thread = threading.get_native_id()
                with suppress(OSError):
                    os.setpriority(
                        os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + _NICENESS
                    )
