"""Recent frames, and the matching of objects to them by stamp."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from saliency_ros.arrays import Map, Rgb
from saliency_ros.attention.objects import Objects
from saliency_ros.camera import Camera
from saliency_ros.frame import Labels
from saliency_ros.live.once import Once
from saliency_ros.live.settings import NodeSettings
from saliency_ros.messages.kit import Message

_MAX_WAITING = 32
_MAX_WAIT_S = 2.0


@dataclass(eq=False)
class Capture:
    """A camera frame, with the maps that models have kept of it."""

    header: Message
    stamp_ns: int
    epoch: int  # counts the jumps back in time
    rgb: Once[Rgb]
    message_bytes: int
    camera: Camera | None
    received_s: float = field(default_factory=time.monotonic)
    maps: dict[object, Map] = field(default_factory=dict)
    expired: bool = False

    def size_bytes(self) -> int:
        """Return the memory that keeping it costs."""
        picture = self.message_bytes if self.rgb.value is None else self.rgb.value.nbytes
        return picture + sum(saliency.nbytes for saliency in list(self.maps.values()))


@dataclass(frozen=True)
class Annotation:
    """A message with objects, not decoded yet."""

    header: Message
    stamp_ns: int
    decode: Callable[[], Labels]
    received_s: float = field(default_factory=time.monotonic)


@dataclass(frozen=True, eq=False)
class ScoreJob:
    """Objects that have found their frame."""

    header: Message
    capture: Capture
    objects: Once[Objects | None]


class History:
    """Bounded in frames and in bytes. One thread uses it."""

    def __init__(self, on_unmatched: Callable[[], None]) -> None:
        self.captures: deque[Capture] = deque()
        self._on_unmatched = on_unmatched
        self._waiting: deque[Annotation] = deque()  # objects that may have overtaken their image

    def add(self, capture: Capture, settings: NodeSettings) -> list[Annotation]:
        """Keep a frame, and return the objects that were waiting for it."""
        # Frames that are not older belong to a time before the clock jumped back.
        while self.captures and self.captures[-1].stamp_ns >= capture.stamp_ns:
            self.captures.pop()
        self.captures.append(capture)
        self._trim(settings)
        self.expire_waiting()
        arrived = [waiting for waiting in self._waiting if _fits(waiting, capture, settings)]
        self._waiting = deque(waiting for waiting in self._waiting if not _fits(waiting, capture, settings))
        return arrived

    def match(self, annotation: Annotation, settings: NodeSettings) -> Capture | None:
        """Return the nearest frame within the tolerance. Without one, the objects wait a while."""
        nearest = min(self.captures, key=lambda kept: abs(kept.stamp_ns - annotation.stamp_ns), default=None)
        if nearest and _fits(annotation, nearest, settings):
            return nearest
        self._waiting.append(annotation)
        self.expire_waiting()
        return None

    def expire_waiting(self) -> None:
        """Count as unmatched the objects whose image did not come."""
        oldest_s = time.monotonic() - _MAX_WAIT_S
        while self._waiting and (len(self._waiting) > _MAX_WAITING or self._waiting[0].received_s < oldest_s):
            self._waiting.popleft()
            self._on_unmatched()

    def _trim(self, settings: NodeSettings) -> None:
        while len(self.captures) > settings.history_frames:
            self.captures.popleft().expired = True
        excess = sum(capture.size_bytes() for capture in self.captures) - settings.history_mb * 1_000_000
        # Maps go first, oldest first, because they can be made again.
        for capture in self.captures:
            if excess > 0 and capture.maps:
                excess -= capture.size_bytes()
                capture.maps.clear()
                excess += capture.size_bytes()
        while excess > 0 and len(self.captures) > 1:
            excess -= self.captures[0].size_bytes()
            self.captures.popleft().expired = True


def _fits(annotation: Annotation, capture: Capture, settings: NodeSettings) -> bool:
    return abs(annotation.stamp_ns - capture.stamp_ns) <= settings.stamp_tolerance_ms * 1e6
