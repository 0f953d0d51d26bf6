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


@dataclass(frozen=True)
class Status:
    """The state of one part of the node."""

    part: str
    level: Level
    message: str
    values: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Period:
    """What happened since the last look, and since the start."""

    seconds: float
    recent: Counter[str]
    total: Counter[str]
    latencies_ms: dict[str, object]

    def values(self, rated: str, *counted: str) -> dict[str, object]:
        """Return the rate of one event and the totals of all."""
        totals = {event: self.total[event] for event in (rated, *counted)}
        return {"rate_hz": f"{self.recent[rated] / self.seconds:.1f}", **totals}


class Meter:
    """Counts events from any thread, in bounded memory."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._total: Counter[str] = Counter()
        self._seen: Counter[str] = Counter()
        self._seen_s = time.monotonic()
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
        period = Period(max(now_s - self._seen_s, 1e-3), total - self._seen, total, latencies_ms)
        self._seen, self._seen_s = total, now_s
        return period


class PictureCheck:
    """Tells a working camera from a blank, saturated or frozen one."""

    def __init__(self) -> None:
        self._earlier: Rgb | None = None

    def fault(self, newest: Rgb, previous: Rgb | None) -> str | None:
        """Judge the newest frame, given the one just before it. Call it once a period."""
        earlier, self._earlier = self._earlier, newest
        height, width = newest.shape[:2]
        sample = newest[:: max(height // _SAMPLE_SIDE, 1), :: max(width // _SAMPLE_SIDE, 1)]
        brightness = np.sort(sample.sum(axis=2, dtype=np.uint16), axis=None) / 3
        if np.mean(brightness >= _SATURATED_LEVEL) >= _SATURATED_SHARE:
            return "saturated: most of the picture is white"
        outliers = len(brightness) // 500
        if brightness[-1 - outliers] - brightness[outliers] <= _BLANK_SPREAD:
            return "blank: the picture has no contrast"
        # A real sensor's noise never repeats, even when the vehicle stands.
        if all(other is not None and np.array_equal(newest, other) for other in (previous, earlier)):
            return "frozen: the picture does not change"
        return None
