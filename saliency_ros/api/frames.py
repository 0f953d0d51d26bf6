"""Any input as an iterable of frames."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from saliency_ros.arrays import Boxes, Mask
from saliency_ros.attention.objects import Objects, locate_objects
from saliency_ros.errors import FrameError, InputError
from saliency_ros.frame import Frame, corners_of
from saliency_ros.parallel import core_count, ordered_map
from saliency_ros.sources import recognise
from saliency_ros.sources.base import Entry, Source
from saliency_ros.sources.options import input_options

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class InputFrame(Frame):
    """A frame with its place in the input, and its objects as arrays."""

    index: int
    sequence: str
    name: str

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __repr__(self) -> str:
        return f"<frame {self.sequence}/{self.name}, {self.rgb.shape[1]}x{self.rgb.shape[0]}>"

    @property
    def boxes(self) -> Boxes:
        """N x 4 as x0, y0, x1, y1: the upright box around each object."""
        return corners_of(self._objects.detections)

    @property
    def classes(self) -> list[str]:
        """Each object's class."""
        return [detection.class_name for detection in self._objects.detections]

    @property
    def masks(self) -> Mask:
        """N x H x W: each object's pixels, as the evaluator scores them."""
        return self._objects.masks()

    @cached_property
    def _objects(self) -> Objects:
        return locate_objects(self.labels or (), self.rgb.shape[:2])


class Frames:
    """An input's frames. It can be read any number of times."""

    def __init__(self, source: Source) -> None:
        self._source, self.notes = source, source.info.notes

    def __repr__(self) -> str:
        return f"<{self._source.info}>"

    def __len__(self) -> int:
        return self._source.info.frame_count

    @overload
    def __getitem__(self, index: int) -> InputFrame: ...
    @overload
    def __getitem__(self, index: slice) -> list[InputFrame]: ...
    def __getitem__(self, index: int | slice) -> InputFrame | list[InputFrame]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[number] for number in chosen]
        (entry,) = self._source.select([chosen])
        return _frame(chosen, entry)

    def __iter__(self) -> Iterator[InputFrame]:
        is_usable = False
        for loaded in ordered_map(_frame_or_fault, enumerate(self._source.entries()), min(core_count(), 4)):
            if isinstance(loaded, str):
                _log.warning("%s", loaded)
            else:
                is_usable = True
                yield loaded
        if not is_usable:
            raise InputError(f"{self._source.info} has no usable frame")


def open_source(input: str | os.PathLike[str] | None = None, **options: object) -> Frames:  # noqa: A002
    """Read a data set, a bag, a folder of pictures or a video, whichever its layout shows it to be.

    Args:
        input: A path, or "demo" for the drawn street. By default the downloaded KITTI, or else that street.
        **options: The command's flags for reading an input, such as `classes="road_users"` or `topic`.

    Returns:
        An iterable with a length, an index and `notes`. Each frame has `rgb`, `name`, `sequence`, `index`,
        `stamp_ns`, `camera` and `labels`, which is None where nobody labelled it. Its objects are in `boxes`,
        `classes` and `masks`. An unreadable frame is skipped with a logged warning.

    Example:
        >>> frame = saliency_ros.open_source("demo", classes="truck")[0]
        >>> frame.name, frame.rgb.shape, frame.classes, frame.boxes.shape
        ('000000', (375, 1242, 3), ['truck'], (1, 4))
    """
    source = recognise.open_source(None if input is None else os.fspath(input), input_options(options))
    if source.info.partial:
        _log.warning("%s: %s", source.info, " ".join(source.info.notes))
    return Frames(source)


def _frame(index: int, entry: Entry) -> InputFrame:
    # A picture may share a message's read-only memory, and users draw on theirs.
    frame = entry.load()
    fields: dict[str, Any] = vars(frame) | {"rgb": np.require(frame.rgb, requirements="W")}
    return InputFrame(**fields, index=index, sequence=entry.sequence, name=entry.name)


def _frame_or_fault(numbered: tuple[int, Entry]) -> InputFrame | str:
    try:
        return _frame(*numbered)
    except FrameError as error:
        return f"skipped frame {numbered[1].name}: {error}"
