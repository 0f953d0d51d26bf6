"""The mean annotation position: where in the frame a data set has its targets."""

import io
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Shape
from saliency_ros.attention.objects import Objects, locate_objects
from saliency_ros.errors import FrameError, OutputError
from saliency_ros.evaluation import layout
from saliency_ros.parallel import ordered_map
from saliency_ros.sources.base import Entry, Source

_MAX_SIDE_PX = 1280


@dataclass
class AnnotationPosition:
    """For each cell of a grid that is stretched over every frame, in how many frames it is a target."""

    counts: Floats  # whole numbers, so their sum does not depend on its order
    frames: int = 0
    classes: Counter[str] = field(default_factory=Counter)  # not saved

    @classmethod
    def empty(cls, grid: Shape) -> "AnnotationPosition":
        """Return the counts of no frame."""
        return cls(np.zeros(grid, np.float32))

    def __iadd__(self, other: "AnnotationPosition") -> "AnnotationPosition":
        self.counts += other.counts
        self.frames += other.frames
        self.classes += other.classes
        return self

    def of_other_frames(self, targets: NDArray[np.uint8]) -> Floats:
        """Return the counts without one frame's own, at that frame's size, and 0 on its targets."""
        if targets.shape == self.counts.shape:  # the frame's own cells are then just those that are set to 0
            weights = self.counts.copy()
        else:
            others = self.counts - _resized(targets, self.counts.shape)
            weights = _resized(np.maximum(others, 0, out=others), targets.shape)
        np.copyto(weights, np.float32(0), where=targets.view(np.bool_))
        return weights

    def to_bytes(self) -> bytes:
        """Return an .npz file with `counts` and `frames`."""
        content = io.BytesIO()
        np.savez_compressed(content, counts=self.counts.astype(np.uint32), frames=self.frames)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "AnnotationPosition":
        """Read what `to_bytes` made."""
        with np.load(io.BytesIO(content)) as arrays:
            return cls(arrays["counts"].astype(np.float32), int(arrays["frames"]))

    def save(self, folder: Path) -> None:
        """Write it into a folder of results."""
        layout.write_whole(folder / layout.POSITION, self.to_bytes())

    @classmethod
    def load(cls, folder: Path) -> "AnnotationPosition | None":
        """Read it from a folder of results; that of an unlabelled input has none."""
        path = folder / layout.POSITION
        try:
            return cls.from_bytes(path.read_bytes()) if path.exists() else None
        except Exception as error:  # NumPy passes on the errors of zipfile, zlib and its own parser
            raise OutputError(f"{path} is damaged: {error}") from error


def choose_grid(source: Source) -> Shape | None:
    """Return the size of the first labelled frame, reduced if it is large, or None if there is none."""
    for entry in source.entries() if source.info.labelled else ():
        try:
            labels, (height, width) = entry.load_labels()
        except FrameError:
            continue
        if labels is not None:
            scale = min(_MAX_SIDE_PX / max(height, width), 1)
            return max(round(height * scale), 1), max(round(width * scale), 1)
    return None


def count_targets(
    source: Source,
    indices: range,
    grid: Shape,
    *,
    jobs: int,
    on_frame: Callable[[int, Objects | None], object],
) -> AnnotationPosition:
    """Take a pass over the labels alone."""

    def count(entry: Entry) -> tuple[Objects, AnnotationPosition] | tuple[None, None]:
        try:
            labels, shape = entry.load_labels()
            objects = None if labels is None else locate_objects(labels, shape)
        except FrameError:  # which the pass over the pictures reports
            return None, None
        if objects is None:
            return None, None
        classes = Counter([*(found.class_name for found in objects.detections), *objects.grouped_classes])
        return objects, AnnotationPosition(_resized((objects.paint() > 0).view(np.uint8), grid), 1, classes)

    total = AnnotationPosition.empty(grid)
    for index, (objects, one) in zip(indices, ordered_map(count, source.select(indices), jobs), strict=True):
        if one:
            total += one
        on_frame(index, objects)
    return total


def _resized(image: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    if image.shape == shape:
        return image
    return cv2.resize(image, shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
