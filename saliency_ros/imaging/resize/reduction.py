"""From an 8-bit picture to smaller planes of floats, with no plane of the picture's size in between."""

from collections.abc import Callable

import numpy as np

from saliency_ros.arrays import Floats, Rgb
from saliency_ros.imaging.banded import Band, Indices
from saliency_ros.imaging.blocks import Blocks, Separable, apply_horizontal
from saliency_ros.simd.aligned import aligned_floats
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import (
    LANES,
    REGISTERS,
    Lanes,
    filled,
    load_one,
    load_pixels,
    load_whole,
    prevent_unrolling,
    registers,
    store,
)
from saliency_ros.simd.prefetch import prefetch

_AHEAD_BYTES = 96  # how far to prefetch along a row, for the next tiles
_MAX_PLANES = 4
_ROWS = REGISTERS // _MAX_PLANES  # output rows in a block: one register for each row of each plane
_STRIP_ROWS = 2 * REGISTERS  # output rows that are made from the same tiles of input
_BLOCKS = _STRIP_ROWS // _ROWS


def picture_step(vertical: Band, horizontal: Band) -> Separable:
    """Prepare the matrices of the two axes for `reduce_picture`."""
    return Separable(Blocks.of(vertical, _ROWS), Blocks.of(horizontal, LANES))


@kernel_part
def reduce_picture(
    rgb: Rgb, step: Separable, planes_of: Callable[..., tuple[Lanes, ...]], parameter: float, out: Floats
) -> None:
    """Set `out` to `step` of the one to four planes `planes_of(red, green, blue, parameter)`.

    The planes exist for one tile of a strip at a time, in the first-level cache. To be called from a kernel.
    """
    weights, spans, height = step.vertical
    width, black = rgb.shape[1], filled(0)
    count = len(planes_of(black, black, black, parameter))  # unlike len(out), known when compiling
    assert len(out) == count <= _MAX_PLANES
    strips = np.empty((count, _STRIP_ROWS, width), np.float32)
    for first_block in range(0, len(spans), _BLOCKS):
        start, end = _rows_read(spans, first_block)
        tile = aligned_floats((end - start) * count * LANES).reshape(end - start, count, LANES)
        ahead, ahead_step = _rows_to_prefetch(rgb, spans, first_block)
        for left in range(0, width, LANES):
            x = max(min(left, width - LANES), 0)  # the last tile overlaps: a partial load is far slower
            for y in range(start, end):
                prefetch(np.intp(rgb.ctypes.data) + y * rgb.strides[0] + 3 * x + _AHEAD_BYTES)
                prefetch(ahead)
                ahead += ahead_step
                red, green, blue = load_pixels(rgb, (y, x, 0))
                planes = planes_of(red, green, blue, parameter)
                for plane in range(count):
                    store(tile, (y - start, plane, 0), planes[plane])
            for block in range(first_block, min(first_block + _BLOCKS, len(spans))):
                first, sums = spans[block, 0] - start, registers()
                for tap in range(spans[block, 1]):
                    prevent_unrolling()
                    for plane in range(count):
                        values = load_whole(tile, (first + tap, plane, 0))
                        for i in range(_ROWS):
                            sums[plane * _ROWS + i] += load_one(weights, (block, tap, i)) * values
                for plane in range(count):
                    for i in range(_ROWS):
                        store(strips, (plane, (block - first_block) * _ROWS + i, x), sums[plane * _ROWS + i])
        top = first_block * _ROWS
        rows = min(_STRIP_ROWS, height - top)
        for plane in range(count):
            apply_horizontal(step.horizontal, strips[plane, :rows], out[plane, top : top + rows])


@kernel
def _rows_read(spans: Indices, first_block: int) -> tuple[int, int]:
    """Return the first row of the picture that a strip of blocks reads, and the one after its last."""
    start = end = spans[first_block, 0]
    for block in range(first_block, min(first_block + _BLOCKS, len(spans))):
        start, end = min(start, spans[block, 0]), max(end, spans[block, 0] + spans[block, 1])
    return start, end


@kernel
def _rows_to_prefetch(rgb: Rgb, spans: Indices, first_block: int) -> tuple[np.intp, int]:
    """Return the address of the next strip's new rows, and how many bytes of them to prefetch at each load.

    The processor's own prefetcher does not follow a walk down many rows.
    """
    start, end = _rows_read(spans, first_block)
    next_start, next_end = _rows_read(spans, min(first_block + _BLOCKS, len(spans) - 1))
    new = min(max(end, next_start), next_end)
    ahead_step = -((new - next_end) * 3 * LANES // (end - start))
    return np.intp(rgb.ctypes.data) + new * rgb.strides[0], ahead_step
