"""One picture with all that is known about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Boxes, Mask, Rgb
from saliency_ros.camera import Camera
from saliency_ros.labels import LabelCoding


@dataclass(frozen=True)
class Box:
    """A box in pixels, where the frame spans 0 to its width. It turns counter-clockwise as displayed."""

    center_x: float
    center_y: float
    width: float
    height: float
    theta_rad: float = 0.0

    @classmethod
    def from_corners(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        """Return the upright box with these edges."""
        return cls((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)


@dataclass(frozen=True, eq=False)
class Patch:
    """A mask, cut down to the part of the frame that holds it."""

    top: int
    left: int
    pixels: Mask

    @classmethod
    def of(cls, mask: Mask) -> "Patch":
        """Return the part of a frame-sized mask that is set."""
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not len(rows):
            return cls(0, 0, np.zeros((0, 0), np.bool_))
        pixels = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
        return cls(int(rows[0]), int(columns[0]), pixels)

    @property
    def box(self) -> Box:
        """The patch's outline."""
        height, width = self.pixels.shape
        return Box.from_corners(self.left, self.top, self.left + width, self.top + height)


@dataclass(frozen=True)
class Detection:
    """An object given as a box, or as the mask in that box."""

    id: str
    class_name: str
    box: Box
    mask: Patch | None = None
    is_group: bool = False  # a crowd: a target, but not an object
    distance_m: float | None = None
    occlusion: str | None = None
    score: float | None = field(default=None, compare=False)  # a detector's confidence


def any_score(detections: Iterable[Detection]) -> bool:
    """Tell whether boxes carry scores. Whoever has none to give leaves them at zero, or writes -1."""
    return any(detection.score is not None and detection.score > 0 for detection in detections)


def corners_of(detections: Sequence[Detection]) -> Boxes:
    """Return the upright box around each object."""
    boxes = np.array([tuple(vars(detection.box).values()) for detection in detections], float).reshape(-1, 5)
    centres, sizes, angles = boxes[:, :2], boxes[:, 2:4], boxes[:, 4:]
    reach = (sizes * abs(np.cos(angles)) + sizes[:, ::-1] * abs(np.sin(angles))) / 2
    return np.hstack([centres - reach, centres + reach])


@dataclass(frozen=True)
class LabelImage:
    """Objects given as one image, which codes their classes."""

    values: NDArray[np.uint16]
    coding: LabelCoding


Labels: TypeAlias = LabelImage | tuple[Detection, ...]


@dataclass(frozen=True)
class Frame:
    """A picture. `labels` is None where nobody labelled it, which differs from having no object."""

    rgb: Rgb
    stamp_ns: int
    labels: Labels | None = None
    camera: Camera | None = None
