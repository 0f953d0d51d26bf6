"""One picture with all that is known about it."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb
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


@dataclass(frozen=True)
class Detection:
    """An object given as a box."""

    id: str
    class_name: str
    box: Box


@dataclass(frozen=True)
class LabelImage:
    """Objects given pixel by pixel."""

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
