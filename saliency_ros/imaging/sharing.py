"""Work on one picture that several models need, done once if the picture's owner asks for that."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

from saliency_ros.arrays import Rgb

_Result = TypeVar("_Result")


class SharedWork:
    """The results for one picture, which its owner promises not to change. It does not keep the picture."""

    def __init__(self) -> None:
        self._picture: weakref.ref[Rgb] | None = None
        self._results: dict[object, Any] = {}
        self._locks: dict[object, threading.Lock] = {}
        self._is_closed = False
        self._state = threading.Lock()  # never held during a step

    @contextmanager
    def on(self, rgb: Rgb) -> Iterator[None]:
        """Let the models that this thread calls on `rgb` share. Several threads may do so at once.

        Raises:
            ValueError: It was used with another array before.
        """
        with self._state:
            if self._picture is None:
                self._picture = weakref.ref(rgb)
            elif self._picture() is not rgb:
                raise ValueError("shared work belongs to one picture; make a new SharedWork for the next")
        token = _current.set((self, rgb))
        try:
            yield
        finally:
            _current.reset(token)

    def close(self) -> None:
        """Free the results and keep no more, for an owner that keeps old frames. Models still work."""
        with self._state:
            self._is_closed = True
            self._results.clear()

    def _result(self, step: Callable[[Rgb], _Result], rgb: Rgb) -> _Result:
        with self._state:
            lock = self._locks.setdefault(step, threading.Lock())
        with lock:  # a second thread waits, which takes no longer than doing the same again
            result: _Result | None = self._results.get(step)
            if result is None:
                result = step(rgb)
                with self._state:
                    if not self._is_closed:
                        self._results[step] = result
            return result


_current: ContextVar[tuple[SharedWork, Rgb] | None] = ContextVar("shared_work", default=None)


def shared(step: Callable[[Rgb], _Result]) -> Callable[[Rgb], _Result]:
    """Mark a function of the picture alone. Its callers must not write to what it returns."""

    @wraps(step)
    def once(rgb: Rgb) -> _Result:
        current = _current.get()
        if current and _layout(current[1]) == _layout(rgb):
            return current[0]._result(step, rgb)
        return step(rgb)

    return once


def _layout(rgb: Rgb) -> tuple[object, ...]:
    """Identify a picture by its memory, since models get a view of the owner's array and not the array."""
    return rgb.ctypes.data, rgb.shape, rgb.strides
