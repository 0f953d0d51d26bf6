"""How both models of Harel, Koch and Perona begin and end: a pyramid of features, and a fade and blur."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Floats, Rgb, Shape
from saliency_ros.imaging.banded import Band, diagonal, round_half_up, smoothing
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.fade import border_fade
from saliency_ros.imaging.gaussian import bell_taps
from saliency_ros.imaging.long_gabor import LongGabor
from saliency_ros.imaging.pyramid import Pyramid, halving_step
from saliency_ros.imaging.resize.reduction import reduce_picture
from saliency_ros.imaging.sharing import shared
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import Lanes, maximum

MIN_SIDE_PX = 128

_TAPS = (1, 5, 10, 10, 5, 1)
_LAST_LEVEL = 4


class Level(NamedTuple):
    """The features of one level of the pyramid."""

    planes: Floats  # max(R, G, B) in [0, 1], then R, G and B in [0, 255]
    energies: Floats  # of the first plane, at four angles


def level_shapes(picture: Shape) -> list[Shape]:
    """Return the sizes of `feature_levels`."""
    return list(_pyramid(picture).shapes)


@shared
def feature_levels(rgb: Rgb) -> tuple[Level, ...]:
    """Return levels 2 to 4 of a picture with no side under `MIN_SIDE_PX`."""
    pyramid = _pyramid(rgb.shape[:2])
    first = np.empty((4, *pyramid.shapes[0]), np.float32)
    _reduce(rgb, pyramid.first_step, first)
    return tuple(map(_level, pyramid.levels(first)))


def next_level(level: Level) -> Level:
    """Return the level of half the size."""
    return _level(_halving(level.planes.shape[1:])(level.planes))


def fade_and_blur(grid: Shape, border: int, sigma: float) -> list[Band]:
    """Return both axes' matrices. The authors' rescaling around the blur is lost in the final stretch."""
    taps = bell_taps(sigma, round_half_up(2 * sigma))
    return [smoothing(taps, len(fade)) @ diagonal(fade) for fade in border_fade(grid, border)]


def _level(planes: Floats) -> Level:
    return Level(planes, _gabor(planes.shape[1:])(planes[0]))


@lru_cache(maxsize=16)
def _pyramid(picture: Shape) -> Pyramid:
    return Pyramid(picture, _TAPS, _LAST_LEVEL)


@lru_cache(maxsize=16)
def _halving(shape: Shape) -> Separable:
    return halving_step(shape, _TAPS)


_gabor = lru_cache(maxsize=64)(LongGabor)


@kernel_part
def _planes(red: Lanes, green: Lanes, blue: Lanes, scale: float) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Return the intensity times `scale`, and the 8-bit colours."""
    return maximum(maximum(red, green), blue) * scale, red, green, blue


@kernel
def _reduce(rgb: Rgb, step: Separable, out: Floats) -> None:
    reduce_picture(rgb, step, _planes, 1 / 255, out)
