"""The 3 × 3 convolution of a grid, and its gradient in the taps.

Both take Winograd's F(4, 3) down the columns, which halves the multiplications: six mixes of six input
rows each meet one mix of the three rows of taps, and the results mix into four output rows. The channels
of three neighbours lie side by side, so along a row the taps are one run.
"""

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.simd.aligned import aligned_floats
from saliency_ros.models.learnt.border import clear_border
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, Lanes, prevent_unrolling, load, load_one, load_whole, maximum, registers, store
from saliency_ros.simd.kernel import kernel_part

BAND = 4  # output rows that are made together
_MIXES = BAND + 2
_CHANNELS = 16  # outputs that are made together
_VECTORS = _CHANNELS // LANES
_CELLS = REGISTERS // _VECTORS
_POINTS = (0, 1, -1, 2, -2)  # where the polynomials are evaluated, besides infinity
_INPUT_MIX = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
_TAP_MIX = np.array(
    [*np.vander(_POINTS, 3, increasing=True) / np.array([[4], [-6], [-6], [24], [24]]), [0, 0, 1]], np.float32
)
# Padded, since `_mix` always makes `_MIXES` rows.
_TAP_UNMIX = np.ascontiguousarray(np.pad(_TAP_MIX.T, ((0, 3), (0, 0))))
_SLOPE_MIX = np.array([*np.vander(_POINTS, BAND, increasing=True), [0, 0, 0, 1]], np.float32)


@kernel
def convolve(grid: Floats, taps: Floats, bias: Floats, floor: float, out: Floats) -> Floats:
    """Return max(floor, bias + the correlation with `taps`), which are 3 × 3 × inputs × outputs."""
    height, width, inputs, outputs = grid.shape[0] - 2, grid.shape[1] - 2, grid.shape[2], len(bias)
    clear_border(out)
    rows, mixed = grid.reshape(height + 2, -1), _rows((width + 2) * inputs)
    runs = _mix(_TAP_MIX, taps.reshape(3, -1), _rows(3 * inputs * outputs)).reshape(_MIXES, -1, outputs)
    # With whole groups of channels, every lane that is read back has been set.
    products = _rows(width * (outputs + -outputs % _CHANNELS)).reshape(_MIXES, width, -1)
    for band in range(0, height, BAND):
        y = min(band, height - BAND)
        _mix(_INPUT_MIX, rows[y:], mixed)
        for mix in range(_MIXES):
            for channel in range(0, outputs, _CHANNELS):
                for block in range(0, width, _CELLS):
                    x, sums = min(block, width - _CELLS), registers()
                    for at in range(3 * inputs):
                        _add_products(sums, runs, (mix, at, channel), mixed, x * inputs + at, inputs)
                    for slot in range(REGISTERS):
                        place = mix, x + slot % _CELLS, channel + slot // _CELLS * LANES
                        store(products, place, sums[slot])
        for x in range(width):
            for channel in range(0, outputs, LANES):
                parts = registers()
                for mix in range(_MIXES):
                    parts[mix] = load_whole(products, (mix, x, channel))
                for row in range(BAND):
                    total = load(bias, (channel,))
                    for mix in range(_MIXES):
                        total += parts[mix] * _SLOPE_MIX[mix, row]
                    store(out, (y + row + 1, x + 1, channel), maximum(total, floor))
    return out


@kernel
def tap_gradient(grid: Floats, slope: Floats) -> Floats:
    """Sum input × slope over the cells, for each tap. Rows and inputs come in whole bands and `REGISTERS`."""
    height, width, inputs, outputs = grid.shape[0] - 2, grid.shape[1] - 2, grid.shape[2], slope.shape[2]
    assert height % BAND == inputs % REGISTERS == 0
    rows, mixed = grid.reshape(height + 2, -1), _rows((width + 2) * inputs)
    slope_rows, mixed_slopes = slope.reshape(height + 2, -1), _rows((width + 2) * outputs)
    totals = _rows(3 * inputs * outputs)
    totals[:] = 0
    runs, cells = totals.reshape(_MIXES, -1, outputs), mixed_slopes.reshape(_MIXES, -1, outputs)
    for y in range(0, height, BAND):
        _mix(_INPUT_MIX, rows[y:], mixed)
        _mix(_SLOPE_MIX, slope_rows[y + 1 :], mixed_slopes)
        for mix in range(_MIXES):
            for channel in range(0, outputs, _CHANNELS):
                for first in range(0, 3 * inputs, _CELLS):
                    sums = registers()
                    for x in range(width):
                        _add_products(sums, cells, (mix, x + 1, channel), mixed, x * inputs + first, 1)
                    for slot in range(REGISTERS):
                        place = mix, first + slot % _CELLS, channel + slot // _CELLS * LANES
                        if place[2] < outputs:
                            store(runs, place, load(runs, place) + sums[slot])
    return _mix(_TAP_UNMIX, totals, _rows(totals.shape[1]))[:3].reshape(3, 3, inputs, outputs)


@kernel_part
def _add_products(
    sums: Lanes, vectors: Floats, place: tuple[int, int, int], numbers: Floats, first: int, step: int
) -> None:
    """Add each product of `_CHANNELS` values from `place` onwards with `_CELLS` numbers of the same mix."""
    prevent_unrolling()
    mix, row, channel = place
    for slot in range(REGISTERS):
        vector = load_whole(vectors, (mix, row, min(channel + slot // _CELLS * LANES, vectors.shape[2] - 1)))
        sums[slot] += vector * load_one(numbers, (mix, first + slot % _CELLS * step))


@kernel_part
def _rows(length: int) -> Floats:
    """Return unset rows, after which `_add_products` may read on."""
    memory = aligned_floats(_MIXES * length + _CHANNELS)
    memory[-_CHANNELS:] = 0
    return memory[:-_CHANNELS].reshape(_MIXES, length)


@kernel
def _mix(matrix: Floats, rows: Floats, out: Floats) -> Floats:
    """Fill `out` with matrix × the first rows."""
    for at in range(0, out.shape[1], LANES):
        sums = registers()
        for row in range(matrix.shape[1]):
            prevent_unrolling()
            values = load(rows, (row, at))
            for mix in range(_MIXES):
                sums[mix] += values * matrix[mix, row]
        for mix in range(_MIXES):
            store(out, (mix, at), sums[mix])
    return out
