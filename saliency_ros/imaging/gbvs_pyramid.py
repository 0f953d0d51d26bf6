"""The pyramid of intensity and colours with which both models of Harel, Koch and Perona begin."""

import numpy as np

from saliency_ros.arrays import Floats, Rgb
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.kernel import kernel
from saliency_ros.imaging.lanes import Lanes, kernel_part, maximum
from saliency_ros.imaging.pyramid import Pyramid, reduce_picture

TAPS = (1, 5, 10, 10, 5, 1)
MIN_SIDE_PX = 128


def colour_levels(rgb: Rgb, pyramid: Pyramid) -> list[Floats]:
    """Return four planes for each level: max(R, G, B) in [0, 1], then R, G and B in [0, 255]."""
    first = np.empty((4, *pyramid.shapes[0]), np.float32)
    _reduce(rgb, pyramid.first_step, first)
    return pyramid.levels(first)


@kernel_part
def _planes(red: Lanes, green: Lanes, blue: Lanes, scale: float) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Return the intensity times `scale`, and the 8-bit colours."""
    return maximum(maximum(red, green), blue) * scale, red, green, blue


@kernel
def _reduce(rgb: Rgb, step: Separable, out: Floats) -> None:
    reduce_picture(rgb, step, _planes, 1 / 255, out)
