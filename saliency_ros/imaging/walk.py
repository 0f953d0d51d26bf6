"""The activation of graph-based saliency: where a random walk over the nodes of a map spends its time.

Nodes i and j are joined by w = |aᵢ − aⱼ| · exp(−distance² / 2σ²), and a step takes the distribution v to
W·(v / d), where d = W·1 holds the degrees. W is symmetric, so only its upper triangle is kept, in the order
in which a product reads it: strips of `REGISTERS` rows, each from the diagonal to the right.
"""

import numpy as np

from saliency_ros.arrays import Floats, Shape
from saliency_ros.imaging.kernel import kernel
from saliency_ros.imaging.lanes import LANES, REGISTERS, lane_sum, load, load_one, maximum, registers, store

_ROUNDING = 4e-6  # smaller differences between features of about 1 are noise, which v / d would amplify
_MIN_CLOSENESS = 1e-20  # keeps every product clear of denormal numbers, which are slow
_MAX_STEPS = 200  # between the two values of a two-valued map the walk would swing for ever


class Walk:
    """The walk on a grid of one size. It stops at the first step that is no longer than `tolerance`."""

    def __init__(self, grid: Shape, sigma: float, tolerance: float) -> None:
        self._closeness = _closeness(grid, sigma)
        self._tolerance = tolerance

    def __call__(self, features: Floats) -> Floats:
        """Return the activation of each of a stack of maps, scaled to a mean of 1."""
        maps = features.reshape(len(features), -1)
        activations = np.empty_like(maps)
        _activate(maps, self._closeness, self._tolerance, activations)
        return activations.reshape(features.shape)


def _closeness(grid: Shape, sigma: float) -> Floats:
    """Return the distance factors, in the layout of the weights."""
    y, x = np.indices(grid).reshape(2, -1)
    squared = np.subtract.outer(y, y) ** 2 + np.subtract.outer(x, x) ** 2
    matrix = np.pad(np.maximum(np.exp(-squared / (2 * sigma**2)), _MIN_CLOSENESS), (0, -len(y) % LANES))
    strips = []
    for top in range(0, len(y), REGISTERS):
        strip = matrix[top : top + REGISTERS, top - top % LANES :]
        strip[:, :LANES] /= 2  # a square on the diagonal holds both directions, and is used in both
        strips.append(strip.reshape(REGISTERS, -1, LANES).swapaxes(0, 1))
    return np.ascontiguousarray(np.concatenate(strips), np.float32)


@kernel
def _activate(maps: Floats, closeness: Floats, tolerance: float, out: Floats) -> None:
    nodes = maps.shape[1]
    weights = np.empty(closeness.shape, np.float32)
    degrees, flow = np.empty(nodes, np.float32), np.empty(nodes, np.float32)
    following = np.empty(nodes, np.float32)
    for index in range(len(maps)):
        current = out[index]
        current[:] = 1
        _connect(maps[index], closeness, weights)
        _multiply(weights, current, degrees)
        if degrees.min() == 0:
            continue
        for _ in range(_MAX_STEPS):
            for i in range(nodes):
                flow[i] = current[i] / degrees[i]
            _multiply(weights, flow, following)
            change = np.float32(0)
            for i in range(nodes):
                change += (following[i] - current[i]) ** 2
                current[i] = following[i]
            if change <= (tolerance * nodes) ** 2:
                break
        else:
            mean = degrees.mean()
            for i in range(nodes):
                current[i] = degrees[i] / mean


@kernel
def _connect(values: Floats, closeness: Floats, weights: Floats) -> None:
    """Set the weights of one map."""
    tile = 0
    for top in range(0, len(values), REGISTERS):
        own = registers()
        for i in range(REGISTERS):
            own[i] = load_one(values, (min(top + i, len(values) - 1),))
        for left in range(top - top % LANES, len(values), LANES):
            others = load(values, (left,))
            for i in range(REGISTERS):
                difference = maximum(abs(others - own[i]) - _ROUNDING, 0)
                store(weights, (tile, i, 0), difference * load(closeness, (tile, i, 0)))
            tile += 1


@kernel
def _multiply(weights: Floats, vector: Floats, out: Floats) -> None:
    """Set `out` to W·vector. Each weight is read once, and serves its row and its column."""
    nodes = len(vector)
    out[:] = 0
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
