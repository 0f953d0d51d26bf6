"""The mean annotation position: where in the frame a data set has its targets."""

import io
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Mask, Shape
from saliency_ros.evaluation.metrics.census import LabelCensus

_FRAME_WEIGHT = 1 << 42  # shared out in whole numbers, whose sum does not depend on its order

Cells = NDArray[np.intp]


@dataclass
class AnnotationPosition:
    """For each cell of a grid that is stretched over every frame, in how many frames it is a target.

    In `weights` every frame counts alike, however large its targets: each cell gets its share of the frame.
    """

    counts: NDArray[np.uint32]
    weights: NDArray[np.int64]
    frames: int = 0
    census: LabelCensus = field(default_factory=LabelCensus)  # not saved

    @classmethod
    def empty(cls, grid: Shape) -> "AnnotationPosition":
        """Return the counts of no frame."""
        return cls(np.zeros(grid, np.uint32), np.zeros(grid, np.int64))

    def cells_of(self, targets: Mask) -> Cells:
        """Return the flat indices of a frame's targets on the grid."""
        return np.flatnonzero(_resized(targets.view(np.uint8), self.counts.shape).view(np.bool_))

    def add_frame(self, cells: Cells) -> None:
        """Count a frame whose targets cover these cells."""
        self.counts.reshape(-1)[cells] += 1
        self.weights.reshape(-1)[cells] += _weight_of_each(cells)
        self.frames += 1

    def __iadd__(self, other: "AnnotationPosition") -> "AnnotationPosition":
        self.counts += other.counts
        self.weights += other.weights
        self.frames += other.frames
        self.census += other.census
        return self

    def of_other_frames(self, targets: Mask) -> Floats:
        """Return the weights without one frame's own, at that frame's size, and 0 on its targets."""
        weights = self._rounded_weights.copy()
        if targets.shape != weights.shape:  # else the frame's own cells are just those that are set to 0
            cells = self.cells_of(targets)
            weights.put(cells, np.maximum(self.weights.take(cells) - _weight_of_each(cells), 0))
            weights = _resized(weights, targets.shape)
        np.copyto(weights, np.float32(0), where=targets)
        return weights

    @cached_property
    def _rounded_weights(self) -> Floats:
        return self.weights.astype(np.float32)

    def to_bytes(self) -> bytes:
        """Return an .npz file with `counts`, `weights` and `frames`."""
        content = io.BytesIO()
        np.savez_compressed(content, counts=self.counts, weights=self.weights, frames=self.frames)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "AnnotationPosition":
        """Read what `to_bytes` made. In results of format 1, the weights were the counts."""
        with np.load(io.BytesIO(content)) as arrays:
            counts = arrays["counts"]
            return cls(counts, arrays.get("weights", counts).astype(np.int64), int(arrays["frames"]))


def _weight_of_each(cells: Cells) -> int:
    return _FRAME_WEIGHT // max(len(cells), 1)


def _resized(image: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """Each pixel takes the value under its centre. OpenCV's releases differ in how they round that."""
    if image.shape == shape:
        return image
    rows, columns = (
        (2 * np.arange(new) + 1) * old // (2 * new) for old, new in zip(image.shape, shape, strict=True)
    )
    if len(rows) < len(image):  # columns are slow to gather, so that is done where there are fewer rows
        return np.asarray(image.take(rows, axis=0).take(columns, axis=1))
    return np.asarray(image.take(columns, axis=1).take(rows, axis=0))
