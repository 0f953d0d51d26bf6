"""Resizing by area averaging: OpenCV's area mode, several times faster."""

import math
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb, Shape
from saliency_ros.imaging.banded import Band
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.resize.reduction import picture_step
from saliency_ros.imaging.resize.resample import resample

Grey = NDArray[np.uint8]

_SHORTEST_PX = 48


def resize_area(rgb: Rgb, shape: Shape) -> Rgb:
    """Return the picture at a new size, each pixel the rounded mean of the area that it covers.

    A mean that lies halfway between two levels may be rounded otherwise than by OpenCV.
    """
    height, width = shape
    if height > rgb.shape[0] or width > rgb.shape[1]:  # OpenCV then interpolates, by a rule of its own
        return np.asarray(cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
    return resample(rgb, _step(rgb.shape[:2], (height, width)))


def small_grey(rgb: Rgb, area_px: int) -> Grey:
    """Return a grey picture of about `area_px` pixels, in the same proportions unless it is a thin strip."""
    width = min(max(math.sqrt(area_px * rgb.shape[1] / rgb.shape[0]), _SHORTEST_PX), area_px / _SHORTEST_PX)
    small = resize_area(rgb, (round(area_px / width), round(width)))
    return np.asarray(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), np.uint8)


@lru_cache(maxsize=16)
def _step(shape: Shape, new_shape: Shape) -> Separable:
    return picture_step(*map(_overlaps, shape, new_shape))


def _overlaps(length: int, new_length: int) -> Band:
    """Weigh each input sample by the share of the output's footprint that it covers."""
    # In units of 1/new_length of an input sample, every edge is a whole number.
    starts = np.arange(new_length)[:, None] * length
    ends = starts + length
    first = starts // new_length
    taps = int(((ends - 1) // new_length - first).max()) + 1
    edges = np.clip((first + np.arange(taps + 1)) * new_length, starts, ends)
    return Band(np.minimum(first + np.arange(taps), length - 1), np.diff(edges) / length)
