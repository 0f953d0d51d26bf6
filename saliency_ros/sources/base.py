"""What every input offers."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from saliency_ros.frame import Frame

# Stills have no time of their own. They start at one second, because ROS reads a zero stamp as unset.
FIRST_STAMP_NS = 1_000_000_000
STILL_PERIOD_NS = 100_000_000


@dataclass(frozen=True)
class Entry:
    """A frame that is not decoded yet. `load` may run on any thread, and raises FrameError."""

    sequence: str
    name: str
    load: Callable[[], Frame]


@dataclass(frozen=True)
class SourceInfo:
    """An input as results describe it. The fingerprint changes when the input does."""

    kind: str
    path: str
    frame_count: int
    fingerprint: str
    synthetic: bool = False

    def __str__(self) -> str:
        origin = " ".join(filter(None, [self.kind, self.path]))
        return f"{origin} ({self.frame_count} {'synthetic ' if self.synthetic else ''}frames)"


class Source(Protocol):
    """An input that can be read any number of times, always in the same order."""

    info: SourceInfo

    def entries(self) -> Iterator[Entry]:
        """Yield every frame, the unreadable ones too."""


def fingerprint_files(paths: Iterable[Path]) -> str:
    """Return a digest of the files' names, sizes and times of change."""
    digest = hashlib.sha256()
    for path in paths:
        status = path.stat() if path.exists() else None
        digest.update(ascii((path.name, status and (status.st_size, status.st_mtime_ns))).encode())
    return digest.hexdigest()[:32]
