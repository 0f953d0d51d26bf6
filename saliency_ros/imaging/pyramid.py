"""Dyadic pyramids from level 2, a quarter of the picture's size, downwards. Nothing finer is ever stored."""

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Rgb, Shape, read_only
from saliency_ros.imaging.banded import Band, weighted_mean
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.resize.reduction import picture_step

FIRST_LEVEL = 2

_MAX_ASPECT = 4


class Pyramid:
    """The matrices that take a picture of one size to levels 2 to `last_level`, or to a side of 1.

    Sample j of a level is the mean of the samples up to 2j + 3 of the level before, weighted by `taps`.
    """

    def __init__(self, shape: Shape, taps: tuple[int, ...], last_level: int) -> None:
        vertical, horizontal = (_halving(side // 2, taps) @ _halving(side, taps) for side in shape)
        self.first_step = picture_step(vertical, horizontal)
        self.shapes = [(len(vertical), len(horizontal))]
        self._steps: list[Separable] = []
        while FIRST_LEVEL + len(self._steps) < last_level and min(self.shapes[-1]) > 1:
            height, width = self.shapes[-1]
            self._steps.append(halving_step((height, width), taps))
            self.shapes.append((height // 2, width // 2))

    def levels(self, first: Floats) -> list[Floats]:
        """Return all levels, given the stack of planes that `reduce_picture` made."""
        levels = [first]
        for step in self._steps:
            levels.append(step(levels[-1]))
        return levels


def halving_step(shape: Shape, taps: tuple[int, ...]) -> Separable:
    """Return the matrices that take one level to the next."""
    return Separable.of(*(_halving(side, taps) for side in shape))


def _halving(length: int, taps: tuple[int, ...]) -> Band:
    if length < 4:
        return weighted_mean(np.arange(3)[None], (1, 2, 1) if length == 3 else (1, 1, 0), length)
    return weighted_mean(np.add.outer(2 * np.arange(length // 2), np.arange(4 - len(taps), 4)), taps, length)


def enlarged_to(rgb: Rgb, min_side: int) -> Rgb:
    """Enlarge a picture that is too small for a pyramid. A strip is only thickened, to bound the cost."""
    short = min(rgb.shape[:2])
    if short >= min_side:
        return rgb
    height, width = (
        max(side, min(side * min_side // short, _MAX_ASPECT * min_side)) for side in rgb.shape[:2]
    )
    return read_only(np.asarray(cv2.resize(rgb, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8))
