"""One file of a bag: an index of its messages, any of which can then be read from any thread."""

from abc import ABC, abstractmethod
from array import array
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

# Above the largest frame, at four 16-bit channels.
MAX_RECORD_BYTES = 1 << 30


@dataclass(frozen=True)
class Channel:
    """A topic as one file describes it."""

    topic: str
    kind: str
    is_ros1: bool
    definition: str = ""  # in the form of a .msg file, if the file has it


class Storage(ABC):
    """`index` has three numbers for each message of a channel: its log time, and two that locate it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.channels: dict[int, Channel] = {}
        self.index: dict[int, array[int]] = defaultdict(lambda: array("q"))
        self.is_whole = True

    def note(self, channel: int, time_ns: int, block: int, offset: int) -> None:
        """Add a message to the index, whole or, if a number is too large, not at all."""
        self.index[channel].extend(array("q", (time_ns, block, offset)))

    @abstractmethod
    def read(self, block: int, offset: int) -> bytes | memoryview:
        """Return a message, or raise FrameError."""
