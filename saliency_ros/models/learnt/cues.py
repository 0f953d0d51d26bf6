"""What the network sees of a picture: local contrasts, which change little with exposure or white balance."""

import math

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Rgb, Shape
from saliency_ros.imaging.resize.area import resize_area
from saliency_ros.models.learnt.border import clear_border
from saliency_ros.models.learnt.convolution import TILE_ROWS
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import REGISTERS

CUES = 8
_COARSEST_PX = 16  # side of the network's largest cells
_NARROWEST_PX = REGISTERS * _COARSEST_PX
_AREA_PX = 120_000
_WINDOW = (13, 13)


def shrink(rgb: Rgb) -> Rgb:
    """Return the picture at the size at which the network works."""
    return resize_area(rgb, working_shape((rgb.shape[0], rgb.shape[1])))


def working_shape(shape: Shape) -> Shape:
    """Return about the same proportions with a fixed area, so that every camera costs the same."""
    width = min(
        max(math.sqrt(_AREA_PX * shape[1] / shape[0]), _NARROWEST_PX), _AREA_PX / (TILE_ROWS * _COARSEST_PX)
    )
    return round(_AREA_PX / width / _COARSEST_PX) * _COARSEST_PX, round(width / _COARSEST_PX) * _COARSEST_PX


def find_cues(small: Rgb) -> Floats:
    """Return a grid with a cell for each 2 × 2 pixels.

    Its channels are the four pixels' brightness and the two opponent colours, each against the
    surroundings, and then the surroundings' brightness and contrast.
    """
    grey, planes = _opponents(small)
    return _normalise(grey, planes, np.stack([cv2.blur(plane, _WINDOW) for plane in planes]))


@kernel
def _opponents(small: Rgb) -> tuple[Floats, Floats]:
    """Return √brightness of each pixel, and for each cell its mean, its mean square and two colours."""
    height, width = small.shape[0] // 2, small.shape[1] // 2
    grey, planes = np.empty((2 * height, 2 * width), np.float32), np.empty((4, height, width), np.float32)
    flat, levels = small.reshape(-1), grey.reshape(-1)
    for at in range(len(levels)):
        total = np.float32(flat[3 * at]) + np.float32(flat[3 * at + 1]) + np.float32(flat[3 * at + 2])
        levels[at] = np.sqrt(total * np.float32(1 / 765) + np.float32(0.01))
    row_sums = np.empty(6 * width, np.float32)
    for y in range(height):
        upper, lower = small[2 * y].reshape(-1), small[2 * y + 1].reshape(-1)
        for at in range(len(row_sums)):
            row_sums[at] = np.float32(upper[at]) + np.float32(lower[at])
        for x in range(width):
            a, b, c, d = (
                grey[2 * y, 2 * x],
                grey[2 * y, 2 * x + 1],
                grey[2 * y + 1, 2 * x],
                grey[2 * y + 1, 2 * x + 1],
            )
            red, green, blue = (
                row_sums[6 * x] + row_sums[6 * x + 3],
                row_sums[6 * x + 1] + row_sums[6 * x + 4],
                row_sums[6 * x + 2] + row_sums[6 * x + 5],
            )
            scale = np.float32(8) / (red + green + blue + np.float32(300))
            planes[0, y, x] = (a + b + c + d) * np.float32(0.25)
            planes[1, y, x] = (a * a + b * b + c * c + d * d) * np.float32(0.25)
            planes[2, y, x] = (red - green) * scale * np.float32(2)
            planes[3, y, x] = (red + green - blue - blue) * scale
    return grey, planes


@kernel
def _normalise(grey: Floats, planes: Floats, local_means: Floats) -> Floats:
    _, height, width = planes.shape
    cues = clear_border(np.empty((height + 2, width + 2, CUES), np.float32))
    for y in range(height):
        row = cues[y + 1, 1:].reshape(-1)
        for x in range(width):
            mean = local_means[0, y, x]
            spread = np.sqrt(max(local_means[1, y, x] - mean * mean, np.float32(0)) + np.float32(0.03**2))
            gain = np.float32(1) / spread
            row[CUES * x] = (grey[2 * y, 2 * x] - mean) * gain
            row[CUES * x + 1] = (grey[2 * y, 2 * x + 1] - mean) * gain
            row[CUES * x + 2] = (grey[2 * y + 1, 2 * x] - mean) * gain
            row[CUES * x + 3] = (grey[2 * y + 1, 2 * x + 1] - mean) * gain
            row[CUES * x + 4] = planes[2, y, x] - local_means[2, y, x]
            row[CUES * x + 5] = planes[3, y, x] - local_means[3, y, x]
            row[CUES * x + 6] = (planes[0, y, x] - np.float32(0.55)) * np.float32(3)
            row[CUES * x + 7] = spread * np.float32(10) - np.float32(1)
    return cues
