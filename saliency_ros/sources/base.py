"""What every input offers."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from saliency_ros.arrays import Shape
from saliency_ros.errors import FrameError
from saliency_ros.frame import Frame, Labels

# Frames without a time of their own start at one second, because ROS reads a zero stamp as unset.
FIRST_STAMP_NS = 1_000_000_000
DEFAULT_PERIOD_NS = 100_000_000
SEQUENCE_GAP_NS = 10_000_000_000

Annotated: TypeAlias = tuple[Labels | None, Shape]


@dataclass(frozen=True)
class Entry:
    """A frame that is not decoded yet. Its loaders may run on any thread, and raise FrameError."""

    sequence: str
    name: str
    load: Callable[[], Frame]
    load_labels: Callable[[], Annotated]  # without decoding the picture
    load_picture: Callable[[], Frame] | None = None  # without the labels, where that saves time

    @classmethod
    def of(cls, sequence: str, name: str, load: Callable[[], Frame]) -> "Entry":
        """Return an entry whose labels cannot be had without its picture."""

        def load_labels() -> Annotated:
            frame = load()
            return frame.labels, frame.rgb.shape[:2]

        return cls(sequence, name, load, load_labels)


@dataclass(frozen=True)
class SourceInfo:
    """An input as results describe it. The fingerprint changes when the input does."""

    kind: str
    path: str
    frame_count: int
    fingerprint: str
    labelled: bool = False
    consecutive: bool = False  # the frames of a sequence follow each other in time
    names_repeat: bool = False  # so only sequence and name together tell a frame
    synthetic: bool = False
    partial: bool = False  # a recording that is cut off or damaged
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        origin = " ".join(filter(None, [self.kind, self.path]))
        frames = f"{'synthetic ' * self.synthetic}frame{'s' * (self.frame_count != 1)}"
        return f"{origin} ({self.frame_count} {frames}{', partial' * self.partial})"


class Source(ABC):
    """An input whose frames are numbered from 0, and can be read any number of times."""

    info: SourceInfo
    files: Sequence[Path] = ()  # all that it reads; a label file may be listed though it is absent
    classes: Sequence[str] | None = None  # all that the labels may name, where that is known beforehand
    default_classes: Sequence[str] | None = None  # the targets among them, if not all
    classes_met: AbstractSet[str] = frozenset()  # in the labels read so far, where they are narrowed
    has_scores = False  # some box of a data set has a score above zero
    is_bag = False
    is_portable = False  # it pickles to little, so another machine need not open it from scratch

    @abstractmethod
    def select(self, indices: Iterable[int]) -> Iterator[Entry]:
        """Yield the frames with these ascending numbers, the unreadable ones too."""

    def entries(self) -> Iterator[Entry]:
        """Yield every frame."""
        return self.select(range(self.info.frame_count))

    def first_frames(self, count: int) -> Iterator[Frame]:
        """Yield the first frames that can be read."""
        for entry in self.entries():
            if not count:
                return
            with suppress(FrameError):
                yield entry.load()
                count -= 1


def fingerprint_files(paths: Iterable[Path]) -> str:
    """Return a digest of the files' names, sizes and times of change."""
    digest = hashlib.sha256()
    for path in paths:
        status = path.stat() if path.exists() else None
        digest.update(ascii((path.name, status and (status.st_size, status.st_mtime_ns))).encode())
    return digest.hexdigest()[:32]


def in_natural_order(paths: Iterable[Path]) -> list[Path]:
    """Sort paths so that frame 2 comes before frame 10, and leave out hidden ones."""

    def key(path: Path) -> tuple[str, str]:
        return re.sub(r"\d+", lambda number: number[0].zfill(24), str(path)), str(path)

    return sorted((path for path in paths if not path.name.startswith(".")), key=key)
