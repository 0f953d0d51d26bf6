"""Counters, and what they say about the camera and each model."""

import enum
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field

import numpy as np

from saliency_ros.arrays import Rgb

_LATENCY_SAMPLES = 300
_SAMPLE_SIDE = 100
_BLANK_SPREAD = 8  # grey levels, which allows for sensor noise
_SATURATED_LEVEL, _SATURATED_SHARE = 250, 0.6


class Level(enum.IntEnum):
    """The levels of diagnostic_msgs."""

    OK = 0
    WARN = 1
    ERROR = 2
    STALE = 3


class Code(enum.Enum):
    """The condition that a status reports. Programs compare this; the message is worded for people."""

    OK = "ok"
    IDLE = "idle"
    STARTING = "starting"
    INACTIVE = "inactive"
    MISSING = "missing"
    MALFORMED = "malformed"
    LOST = "lost"
    SAME_STAMP = "same_stamp"
    UNMATCHED = "unmatched"
    UNANSWERED = "unanswered"
    BLANK = "blank"
    SATURATED = "saturated"
    FROZEN = "frozen"
    WARMING_UP = "warming_up"
    SPARSE_FRAMES = "sparse_frames"
    DROPPING = "dropping"
    FAILED = "failed"


IDLE = Code.IDLE, "idle: no listener"
DROPPING = Code.DROPPING, "cannot keep up with the camera, and takes the newest frame"

_LEVELS = {
    Code.OK: Level.OK,
    Code.IDLE: Level.OK,
    Code.STARTING: Level.STALE,
    Code.INACTIVE: Level.STALE,
    Code.MISSING: Level.STALE,
    Code.FAILED: Level.ERROR,
}


@dataclass(frozen=True)
class Status:
    """The state of one part of the node: the camera, the objects, a model or focus."""

    part: str
    code: Code
    message: str
    values: dict[str, object] = field(default_factory=dict)

    @property
    def level(self) -> Level:
        """How grave the condition is."""
        return _LEVELS.get(self.code, Level.WARN)


@dataclass(frozen=True)
class Period:
    """What happened since the last report (`recent`), and since the start (`total`)."""

    seconds: float
    recent: Counter[str]
    total: Counter[str]
    latencies_ms: dict[str, object]

    @property
    def is_dropping(self) -> bool:
        """Whether over a tenth of the recent frames came while the worker was busy."""
        return self.recent["dropped"] > self.recent["frames"] / 10

    def values(self, main_event: str, *other_events: str) -> dict[str, object]:
        """Return the rate of the main event and the totals of all."""
        totals = {event: self.total[event] for event in (main_event, *other_events)}
        return {"rate_hz": f"{self.recent[main_event] / self.seconds:.1f}", **totals}


class EventCounter:
    """Counts events from any thread, in bounded memory."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._total: Counter[str] = Counter()
        self._total_before: Counter[str] = Counter()
        self._period_start_s = time.monotonic()
        self._latencies_s: deque[float] = deque(maxlen=_LATENCY_SAMPLES)

    def count(self, event: str, times: int = 1, *, since_s: float | None = None) -> None:
        """Count an event, and the time that has passed since `since_s`."""
        with self._lock:
            self._total[event] += times
            if since_s is not None:
                self._latencies_s.append(time.monotonic() - since_s)

    def close_period(self) -> Period:
        """Return the period that ends now."""
        with self._lock:
            now_s, total, latencies_s = (
                time.monotonic(),
                self._total.copy(),
                sorted(self._latencies_s) or [0.0],
            )
        latencies_ms: dict[str, object] = {
            f"p{percent}_ms": f"{1000 * latencies_s[len(latencies_s) * percent // 100]:.1f}"
            for percent in (50, 99)
        }
        period = Period(
            max(now_s - self._period_start_s, 1e-3), total - self._total_before, total, latencies_ms
        )
        self._total_before, self._period_start_s = total, now_s
        return period


class PictureCheck:
    """Tells a working camera from a blank, saturated or frozen one."""

    def __init__(self) -> None:
        self._earlier: Rgb | None = None

    def fault(self, newest: Rgb, previous: Rgb | None) -> tuple[Code, str] | None:
        """Judge the newest frame, given the one just before it. Call it once a period."""
        earlier, self._earlier = self._earlier, newest
        height, width = newest.shape[:2]
        sample = newest[:: max(height // _SAMPLE_SIDE, 1), :: max(width // _SAMPLE_SIDE, 1)]
        brightness = np.sort(sample.sum(axis=2, dtype=np.uint16), axis=None) / 3
        if np.mean(brightness >= _SATURATED_LEVEL) >= _SATURATED_SHARE:
            return Code.SATURATED, "saturated: most of the picture is white"
        outliers = len(brightness) // 500
        if brightness[-1 - outliers] - brightness[outliers] <= _BLANK_SPREAD:
            return Code.BLANK, "blank: the picture has no contrast"
        # A real sensor's noise never repeats, even when the vehicle stands.
        if all(other is not None and np.array_equal(newest, other) for other in (previous, earlier)):
            return Code.FROZEN, "frozen: the picture does not change"
        return None
