"""From an 8-bit picture to smaller planes of floats, with no plane of the picture's size in between."""

from collections.abc import Callable

import numpy as np

from saliency_ros.arrays import Floats, Rgb
from saliency_ros.imaging.banded import Band, Indices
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

_ROWS = REGISTERS // 2  # of the result, made together, so that each pixel is read only twice


def picture_step(vertical: Band, horizontal: Band) -> Separable:
    """Prepare the matrices of the two axes for `reduce_picture`."""
    return Separable(Blocks.of(vertical, _ROWS), Blocks.of(horizontal, LANES))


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
    """Set `out` to `step` of the three or four planes `planes_of(red, green, blue, parameter)`.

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
