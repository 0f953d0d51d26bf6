"""How a run tells its caller what it is doing."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from saliency_ros.sources.base import SourceInfo

_log = logging.getLogger(__name__)


class Progress:
    """Logs notes and counts nothing. The command's subclass prints them, and draws bars."""

    def note(self, text: str) -> None:
        """Pass on a line for the user."""
        _log.info("%s", text)

    @contextmanager
    def counting(self, name: str, total: int, done: int = 0) -> Iterator[Callable[[int], object]]:  # noqa: ARG002
        """Yield a function that counts further frames of a pass."""
        yield lambda _frames: None


def announce(info: SourceInfo, progress: Progress) -> None:
    """Say what is being read."""
    for line in (f"Input: {info}", *info.notes):
        progress.note(line)
    if info.partial:
        _log.warning("part of the input is cut off, damaged or left out: the result is partial")
