"""Dyadic pyramids from level 2, a quarter of the picture's size, downwards. Nothing finer is ever stored."""

from collections.abc import Callable

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Rgb, Shape, read_only
from saliency_ros.imaging.banded import Band, Indices, weighted_mean
from saliency_ros.imaging.blocks import Blocks, Separable, apply_horizontal
from saliency_ros.imaging.lanes import (
    LANES,
    REGISTERS,
    Lanes,
    kernel_part,
    load_one,
    load_pixels,
    registers,
    store,
)
from saliency_ros.imaging.prefetch import prefetch

FIRST_LEVEL = 2

_ROWS = REGISTERS // 2  # of level 2, made together, so that each pixel is read only twice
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


def picture_step(vertical: Band, horizontal: Band) -> Separable:
    """Prepare the matrices of the two axes for `reduce_picture`."""
    return Separable(Blocks.of(vertical, _ROWS), Blocks.of(horizontal, LANES))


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


@kernel_part
def _next_rows(rgb: Rgb, spans: Indices, block: int) -> tuple[int, int]:
    """Return the address of the rows that the next block adds, and their bytes for each load of this one.

    The processor cannot foresee a walk down many rows, so each step of it asks for a bit of them.
    """
    following = min(block + 1, len(spans) - 1)
    end = spans[following, 0] + spans[following, 1]
    start = min(max(spans[block, 0] + spans[block, 1], spans[following, 0]), end)
    pace = -((start - end) * 3 * LANES // spans[block, 1])
    return np.intp(rgb.ctypes.data) + start * rgb.strides[0], pace


@kernel_part
def reduce_picture(
    rgb: Rgb, step: Separable, planes_of: Callable[..., tuple[Lanes, ...]], parameter: float, out: Floats
) -> None:
    """Set `out` to level 2 of the three or four planes `planes_of(red, green, blue, parameter)`.

    The planes are summed down the columns as they leave the registers. To be called from a kernel.
    """
    weights, spans, height = step.vertical
    strips = np.empty((4, REGISTERS, rgb.shape[1]), np.float32)  # two blocks fill one horizontal pass
    for block in range(len(spans)):
        first, count = spans[block, 0], spans[block, 1]
        top, row = block // 2 * REGISTERS, block % 2 * _ROWS
        ahead, pace = _next_rows(rgb, spans, block)
        for x in range(0, rgb.shape[1], LANES):
            front, back = registers(), registers()
            for tap in range(count):
                prefetch(ahead)
                ahead += pace
                red, green, blue = load_pixels(rgb, (first + tap, x, 0))
                planes = planes_of(red, green, blue, parameter)
                for i in range(_ROWS):
                    weight = load_one(weights, (block, tap, i))
                    front[i] += weight * planes[0]
                    front[_ROWS + i] += weight * planes[1]
                    back[i] += weight * planes[2]
                    if len(planes) == 4:
                        back[_ROWS + i] += weight * planes[-1]
            for i in range(_ROWS):
                store(strips, (0, row + i, x), front[i])
                store(strips, (1, row + i, x), front[_ROWS + i])
                store(strips, (2, row + i, x), back[i])
                if len(out) == 4:
                    store(strips, (3, row + i, x), back[_ROWS + i])
        if row or block == len(spans) - 1:
            rows = min(REGISTERS, height - top)
            for plane in range(len(out)):
                apply_horizontal(step.horizontal, strips[plane, :rows], out[plane, top : top + rows])
