"""The 3 × 3 convolution of a grid, and the gradient of its weights.

Both use Winograd's F(4, 3) down the columns, which halves the multiplications (Lavin and Gray, 2016). Six
input rows and the three rows of weights are each transformed into six terms. Like terms are multiplied, and
the six products are transformed into four output rows. Along a row, the channels of three neighbouring
cells are contiguous, so one loop covers them.
"""

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.models.learnt.border import clear_border
from saliency_ros.simd.aligned import aligned_floats
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import (
    LANES,
    REGISTERS,
    Lanes,
    load,
    load_one,
    load_whole,
    maximum,
    prevent_unrolling,
    registers,
    store,
)

TILE_ROWS = 4  # output rows that are made together
_TERMS = TILE_ROWS + 2
_CHANNELS = 16  # outputs that are made together
_VECTORS = _CHANNELS // LANES
_CELLS = REGISTERS // _VECTORS
_POINTS = (0, 1, -1, 2, -2)  # where the polynomials are evaluated, besides infinity
_INPUT_TRANSFORM = np.array(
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
_WEIGHT_TRANSFORM = np.array(
    [*np.vander(_POINTS, 3, increasing=True) / np.array([[4], [-6], [-6], [24], [24]]), [0, 0, 1]], np.float32
)
# The transpose, padded because `_transform` always makes `_TERMS` rows.
_WEIGHT_GRADIENT_TRANSFORM = np.ascontiguousarray(np.pad(_WEIGHT_TRANSFORM.T, ((0, 3), (0, 0))))
_OUTPUT_TRANSFORM = np.array([*np.vander(_POINTS, TILE_ROWS, increasing=True), [0, 0, 0, 1]], np.float32)


@kernel
def convolve(grid: Floats, weights: Floats, bias: Floats, floor: float, out: Floats) -> Floats:
    """Return max(floor, bias + the correlation with `weights`), which are 3 × 3 × inputs × outputs."""
    height, width, inputs, outputs = grid.shape[0] - 2, grid.shape[1] - 2, grid.shape[2], len(bias)
    clear_border(out)
    rows, input_terms = grid.reshape(height + 2, -1), _new_terms((width + 2) * inputs)
    weight_terms = _transform(
        _WEIGHT_TRANSFORM, weights.reshape(3, -1), _new_terms(3 * inputs * outputs)
    ).reshape(_TERMS, -1, outputs)
    # With whole groups of channels, every lane that is read back has been set.
    products = _new_terms(width * (outputs + -outputs % _CHANNELS)).reshape(_TERMS, width, -1)
    for top in range(0, height, TILE_ROWS):
        y = min(top, height - TILE_ROWS)
        _transform(_INPUT_TRANSFORM, rows[y:], input_terms)
        for term in range(_TERMS):
            for channel in range(0, outputs, _CHANNELS):
                for block in range(0, width, _CELLS):
                    x, sums = min(block, width - _CELLS), registers()
                    for at in range(3 * inputs):
                        _add_products(
                            sums, weight_terms, (term, at, channel), input_terms, x * inputs + at, inputs
                        )
                    for slot in range(REGISTERS):
                        place = term, x + slot % _CELLS, channel + slot // _CELLS * LANES
                        store(products, place, sums[slot])
        for x in range(width):
            for channel in range(0, outputs, LANES):
                parts = registers()
                for term in range(_TERMS):
                    parts[term] = load_whole(products, (term, x, channel))
                for row in range(TILE_ROWS):
                    total = load(bias, (channel,))
                    for term in range(_TERMS):
                        total += parts[term] * _OUTPUT_TRANSFORM[term, row]
                    store(out, (y + row + 1, x + 1, channel), maximum(total, floor))
    return out


@kernel
def weight_gradient(grid: Floats, gradient: Floats) -> Floats:
    """Sum input × output gradient over the cells, for each weight."""
    height, width, inputs, outputs = grid.shape[0] - 2, grid.shape[1] - 2, grid.shape[2], gradient.shape[2]
    assert height % TILE_ROWS == inputs % REGISTERS == 0
    rows, input_terms = grid.reshape(height + 2, -1), _new_terms((width + 2) * inputs)
    gradient_rows, gradient_terms = gradient.reshape(height + 2, -1), _new_terms((width + 2) * outputs)
    totals = _new_terms(3 * inputs * outputs)
    totals[:] = 0
    weight_terms, cells = totals.reshape(_TERMS, -1, outputs), gradient_terms.reshape(_TERMS, -1, outputs)
    for y in range(0, height, TILE_ROWS):
        _transform(_INPUT_TRANSFORM, rows[y:], input_terms)
        _transform(_OUTPUT_TRANSFORM, gradient_rows[y + 1 :], gradient_terms)
        for term in range(_TERMS):
            for channel in range(0, outputs, _CHANNELS):
                for first in range(0, 3 * inputs, _CELLS):
                    sums = registers()
                    for x in range(width):
                        _add_products(sums, cells, (term, x + 1, channel), input_terms, x * inputs + first, 1)
                    for slot in range(REGISTERS):
                        place = term, first + slot % _CELLS, channel + slot // _CELLS * LANES
                        if place[2] < outputs:
                            store(weight_terms, place, load(weight_terms, place) + sums[slot])
    return _transform(_WEIGHT_GRADIENT_TRANSFORM, totals, _new_terms(totals.shape[1]))[:3].reshape(
        3, 3, inputs, outputs
    )


@kernel_part
def _add_products(
    sums: Lanes, vectors: Floats, place: tuple[int, int, int], numbers: Floats, first: int, step: int
) -> None:
    """Add the outer product of `_CHANNELS` values from `place` on and `_CELLS` numbers, `step` apart."""
    prevent_unrolling()
    term, row, channel = place
    for slot in range(REGISTERS):
        vector = load_whole(vectors, (term, row, min(channel + slot // _CELLS * LANES, vectors.shape[2] - 1)))
        sums[slot] += vector * load_one(numbers, (term, first + slot % _CELLS * step))


@kernel_part
def _new_terms(length: int) -> Floats:
    """Return `_TERMS` uninitialised rows, followed by zeros, since `_add_products` reads past the end."""
    memory = aligned_floats(_TERMS * length + _CHANNELS)
    memory[-_CHANNELS:] = 0
    return memory[:-_CHANNELS].reshape(_TERMS, length)


@kernel
def _transform(matrix: Floats, rows: Floats, out: Floats) -> Floats:
    """Fill `out` with matrix × the first rows."""
    for at in range(0, out.shape[1], LANES):
        sums = registers()
        for row in range(matrix.shape[1]):
            prevent_unrolling()
            values = load(rows, (row, at))
            for term in range(_TERMS):
                sums[term] += values * matrix[term, row]
        for term in range(_TERMS):
            store(out, (term, at), sums[term])
    return out
