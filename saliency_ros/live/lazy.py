"""Work that several threads may need and only the first does."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class Lazy(Generic[_Value]):
    """Decodes a message when it is first needed. A bad one is reported once, and then is None."""

    def __init__(self, make: Callable[[], _Value], on_error: Callable[[Exception], None]) -> None:
        self._make: Callable[[], _Value] | None = make
        self._on_error = on_error
        self._lock = threading.Lock()
        self.value: _Value | None = None  # stays None until `get` has made it

    def get(self) -> _Value | None:
        """Return the value, waiting if another thread is making it."""
        with self._lock:
            make, self._make = self._make, None  # dropping the function frees the message that it holds
            if make:
                try:
                    self.value = make()
                except Exception as error:  # noqa: BLE001 (no message may end the node)
                    self._on_error(error)
            return self.value
