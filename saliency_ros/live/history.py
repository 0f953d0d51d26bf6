"""Recent frames, and the matching of objects to them by stamp."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from saliency_ros.arrays import Map, Rgb
from saliency_ros.attention.objects import Objects
from saliency_ros.camera import Camera
from saliency_ros.frame import Labels
from saliency_ros.imaging.sharing import SharedWork
from saliency_ros.live.calibration import Calibration
from saliency_ros.live.lazy import Lazy
from saliency_ros.live.settings import NodeSettings
from saliency_ros.live.timeline import FrameTime
from saliency_ros.messages.kit import Message

_MAX_WAITING = 32
MAX_WAIT_S = 2.0


@dataclass(eq=False)
class Capture:
    """A camera frame, with the maps that are kept for objects that come late."""

    header: Message
    frame_time: FrameTime
    rgb: Lazy[Rgb]
    message_bytes: int
    calibration: Calibration | None
    received_s: float = field(default_factory=time.monotonic)
    maps: dict[object, Map] = field(default_factory=dict)
    shared: SharedWork = field(default_factory=SharedWork)
    expired: bool = False

    @property
    def stamp_ns(self) -> int:
        """The stamp in its header."""
        return self.frame_time.stamp_ns

    def camera(self, rgb: Rgb) -> Camera | None:
        """Return the calibration, scaled to the decoded frame."""
        return self.calibration.camera(rgb.shape[:2]) if self.calibration else None

    def size_bytes(self) -> int:
        """Return the memory that keeping it costs."""
        picture = self.message_bytes if self.rgb.value is None else self.rgb.value.nbytes
        return picture + sum(saliency.nbytes for saliency in list(self.maps.values()))


@dataclass(frozen=True)
class PendingLabels:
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
    objects: Lazy[Objects | None]


class History:
    """The latest frames, bounded in number and in bytes. One thread uses it.

    `on_unmatched` is called for objects that find no frame: with True if several frames bear their stamp.
    """

    def __init__(self, on_unmatched: Callable[[bool], None]) -> None:
        self.captures: deque[Capture] = deque()
        self._on_unmatched = on_unmatched
        self._waiting: deque[PendingLabels] = deque()  # objects that may have overtaken their image

    def add(self, capture: Capture, settings: NodeSettings) -> None:
        """Keep a frame."""
        if self.captures:
            self.captures[-1].shared.close()
        # Frames that are not older belong to a time before the clock jumped back.
        while self.captures and self.captures[-1].stamp_ns >= capture.stamp_ns:
            self.captures.pop()
        self.captures.append(capture)
        self._trim(settings)

    def clear(self) -> None:
        """Free all frames. After the node's `gc.freeze`, the garbage collector would never do so."""
        self.captures.clear()
        self._waiting.clear()

    def add_labels(self, labels: PendingLabels) -> None:
        """Hold objects until `take_matched` finds their frame."""
        self._waiting.append(labels)

    def take_matched(self, settings: NodeSettings) -> list[tuple[PendingLabels, Capture]]:
        """Pair waiting objects with their nearest frame, and give up on those whose frame did not come."""
        matched, waiting, self._waiting = [], self._waiting, deque()
        oldest_s = time.monotonic() - MAX_WAIT_S
        for place, labels in enumerate(waiting):
            can_wait = labels.received_s > oldest_s and len(waiting) - place <= _MAX_WAITING
            nearest = min(self.captures, key=lambda kept: abs(kept.stamp_ns - labels.stamp_ns), default=None)
            fits = nearest and abs(labels.stamp_ns - nearest.stamp_ns) <= settings.stamp_tolerance_ms * 1e6
            if nearest and fits and not (can_wait and self._should_await_next_frame(labels, nearest)):
                if nearest.frame_time.shares_stamp:
                    self._on_unmatched(True)
                else:
                    matched.append((labels, nearest))
            elif can_wait:
                self._waiting.append(labels)
            else:
                self._on_unmatched(False)
        return matched

    def _should_await_next_frame(self, labels: PendingLabels, nearest: Capture) -> bool:
        """Whether the next frame may be nearer, or turn out to bear the same stamp."""
        if nearest is self.captures[-1] and nearest.frame_time.may_share_stamp:
            return True
        if len(self.captures) < 2:
            return False
        before_ns, newest_ns = self.captures[-2].stamp_ns, self.captures[-1].stamp_ns
        return labels.stamp_ns - newest_ns > (newest_ns - before_ns) / 2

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
