"""The graph over a map's nodes, in which i and j are joined by w = |aᵢ − aⱼ| · exp(−distance² / 2σ²).

The matrix W is symmetric, so only its upper triangle is kept, in the order in which a product reads it:
tiles of `REGISTERS` rows by `LANES` columns, each strip of them from the diagonal to the right.
"""

import numpy as np

from saliency_ros.arrays import Floats, Shape
from saliency_ros.simd.aligned import aligned_floats
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import (
    LANES,
    REGISTERS,
    filled,
    lane_sum,
    load,
    load_one,
    maximum,
    minimum,
    registers,
    store,
)

_ROUNDING = 4e-6  # smaller differences between features of about 1 are noise, which a walk would follow
_MIN_CLOSENESS = 1e-20  # keeps every product clear of denormal numbers, which are slow


def closeness_tiles(grid: Shape, sigma: float) -> Floats:
    """Return the distance factors of a grid, in the layout of the weights."""
    y, x = np.indices(grid).reshape(2, -1)
    squared = np.subtract.outer(y, y) ** 2 + np.subtract.outer(x, x) ** 2
    matrix = np.pad(np.maximum(np.exp(-squared / (2 * sigma**2)), _MIN_CLOSENESS), (0, -len(y) % LANES))
    strips = []
    for top in range(0, len(y), REGISTERS):
        strip = matrix[top : top + REGISTERS, top - top % LANES :]
        strip[:, :LANES] /= 2  # a square on the diagonal holds both directions, and is used in both
        strips.append(strip.reshape(REGISTERS, -1, LANES).swapaxes(0, 1))
    return np.ascontiguousarray(np.concatenate(strips), np.float32)


def empty_weights(closeness: Floats) -> Floats:
    """Return an uninitialised array for `connect` to fill."""
    return aligned_floats(closeness.size).reshape(closeness.shape)


@kernel
def connect(values: Floats, closeness: Floats, weights: Floats) -> None:
    """Set the weights of one map."""
    tile = 0
    for top in range(0, len(values), REGISTERS):
        own = registers()
        for i in range(REGISTERS):
            own[i] = load_one(values, (min(top + i, len(values) - 1),))
        for left in range(top - top % LANES, len(values), LANES):
            others = load(values, (left,))
            for i in range(REGISTERS):
                difference = abs(others - own[i])
                # 0 up to the rounding error, and unchanged from twice that.
                difference = minimum(difference, maximum(2 * difference - 2 * _ROUNDING, 0))
                store(weights, (tile, i, 0), difference * load(closeness, (tile, i, 0)))
            tile += 1


@kernel
def multiply(weights: Floats, vector: Floats, out: Floats) -> None:
    """Set `out` to W·vector. Each weight is read once, and serves its row and its column."""
    nodes = len(vector)
    for left in range(0, nodes, LANES):
        store(out, (left,), filled(0))
    tile = 0
    for top in range(0, nodes, REGISTERS):
        own, row_sums = registers(), registers()
        for i in range(REGISTERS):
            own[i] = load_one(vector, (min(top + i, nodes - 1),))
        for left in range(top - top % LANES, nodes, LANES):
            others, column_sums = load(vector, (left,)), load(out, (left,))
            for i in range(REGISTERS):
                weight = load(weights, (tile, i, 0))
                row_sums[i] += weight * others
                column_sums += weight * own[i]
            store(out, (left,), column_sums)
            tile += 1
        for i in range(REGISTERS):
            out[min(top + i, nodes - 1)] += lane_sum(row_sums[i])
