"""A grey picture of fixed area, for geometry that should cost the same on every camera."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb
from saliency_ros.imaging.area import resize_area

Grey = NDArray[np.uint8]

_SHORTEST_PX = 48


def small_grey(rgb: Rgb, area_px: int) -> Grey:
    """Return the picture with about that many pixels, in its own proportions unless it is a mere strip."""
    width = min(max(math.sqrt(area_px * rgb.shape[1] / rgb.shape[0]), _SHORTEST_PX), area_px / _SHORTEST_PX)
    small = resize_area(rgb, (round(area_px / width), round(width)))
    return np.asarray(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), np.uint8)
