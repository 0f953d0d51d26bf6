"""The fade towards a map's border, with which the models of Koch's laboratory mute edge effects."""

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.imaging.banded import Doubles


def border_fade(shape: Shape, width: int) -> tuple[Doubles, Doubles]:
    """Return the factors of the rows and of the columns: a linear ramp over `width` samples at each edge."""
    width = min(width, min(shape) // 2)
    return _ramps(shape[0], width), _ramps(shape[1], width)


def _ramps(length: int, width: int) -> Doubles:
    rising = np.minimum(np.arange(1, length + 1) / (width + 1), 1)
    return np.minimum(rising, rising[::-1])
