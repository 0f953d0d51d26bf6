"""What a temporal model remembers, and when it forgets."""

from collections import deque
from typing import Generic, TypeVar

from saliency_ros.arrays import Shape

MAX_GAP_NS = 500_000_000

_Item = TypeVar("_Item")


class Recent(Generic[_Item]):
    """One item for each of the last frames of an unbroken video."""

    def __init__(self, frames: int) -> None:
        self._items: deque[_Item] = deque(maxlen=frames)
        self._shape: Shape | None = None
        self._stamp_ns: int | None = None

    def add(self, item: _Item, shape: Shape, stamp_ns: int | None) -> list[_Item]:
        """Return the items up to this one, oldest first. Frames without stamps are taken as consecutive."""
        is_in_time = stamp_ns is None or self._stamp_ns is None or 0 < stamp_ns - self._stamp_ns <= MAX_GAP_NS
        if shape != self._shape or not is_in_time:
            self.clear()
        self._shape, self._stamp_ns = shape, stamp_ns
        self._items.append(item)
        return list(self._items)

    def clear(self) -> None:
        """Forget all frames."""
        self._items.clear()
