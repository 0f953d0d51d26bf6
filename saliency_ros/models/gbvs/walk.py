"""The activation of graph-based saliency: where a random walk over the nodes of a map spends its time.

A step takes the distribution v to P·v = W·(v / d), where d = W·1 holds the degrees. The equilibrium is
proportional to d, but the authors stop some 30 steps after a uniform start, and their figures depend on it.

The offset from the equilibrium stays close to a space of about 12 dimensions. Arnoldi's method builds an
orthonormal basis of it, at one product with W for each vector. In that basis the steps are very cheap.
"""

import math

import numpy as np

from saliency_ros.arrays import Floats, Shape
from saliency_ros.models.gbvs.graph import closeness_tiles, connect, empty_weights, multiply
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, filled, lane_sum, load, load_one, store

_MAX_BASIS = 64
_MAX_STEPS = 1000  # on a map with only two values the walk would oscillate for ever
_MAX_LEAK = 0.1  # how far a step may leave the basis, as a share of the tolerance


class Walk:
    """The walk on a grid of one size. It stops after the first step that is no longer than `tolerance`."""

    def __init__(self, grid: Shape, sigma: float, tolerance: float) -> None:
        self._closeness = closeness_tiles(grid, sigma)
        self._tolerance = tolerance * grid[0] * grid[1]  # distributions have a mean of 1 here

    def __call__(self, features: Floats) -> Floats:
        """Return the activation of each of a stack of maps, scaled to a mean of 1."""
        maps = features.reshape(len(features), -1)
        activations = np.ones_like(maps)
        _activate(maps, self._closeness, empty_weights(self._closeness), self._tolerance, activations)
        return np.maximum(activations, 0, out=activations).reshape(features.shape)


@kernel
def _activate(maps: Floats, closeness: Floats, weights: Floats, tolerance: float, out: Floats) -> None:
    """Take each uniform distribution in `out` to the end of its walk, or else to its equilibrium."""
    nodes = maps.shape[1]
    degrees, flow = np.empty(nodes, np.float32), np.empty(nodes, np.float32)
    basis = np.empty((_MAX_BASIS + 1, nodes), np.float32)
    step_in_basis = np.empty((_MAX_BASIS, _MAX_BASIS + 1), np.float32)
    offset = np.empty(_MAX_BASIS + 1, np.float32)
    for index in range(len(maps)):
        distribution = out[index]
        connect(maps[index], closeness, weights)
        multiply(weights, distribution, degrees)
        if not _set_equilibrium(degrees, distribution):
            continue
        for i in range(nodes):
            basis[0, i] = np.float32(1) - distribution[i]
        distance = _normalise(basis[0])
        for size in range(1, _MAX_BASIS + 1):
            for i in range(nodes):
                flow[i] = basis[size - 1, i] / degrees[i]
            multiply(weights, flow, basis[size])
            _orthonormalise(basis, size, step_in_basis[size - 1])
            if _walk_in_basis(step_in_basis, size, distance, tolerance, offset):
                for j in range(size + 1):
                    _add_multiple(distribution, offset[j], basis[j])
                break


@kernel
def _set_equilibrium(degrees: Floats, out: Floats) -> bool:
    """Set `out` to the degrees over their mean, unless a node has no edge, as in a constant map."""
    total, isolated = 0.0, False
    for i in range(len(degrees)):
        total += degrees[i]
        isolated |= degrees[i] == 0
    if not isolated:
        for i in range(len(degrees)):
            out[i] = degrees[i] * (len(degrees) / total)
    return not isolated


@kernel
def _orthonormalise(basis: Floats, last: int, coordinates: Floats) -> None:
    """Make the last row orthonormal to those before it, and record its old value's coordinates."""
    coordinates[:] = 0
    for j in range(last):
        coordinates[j] = _dot(basis[j], basis[last])
        _add_multiple(basis[last], -coordinates[j], basis[j])
    coordinates[last] = _normalise(basis[last])


@kernel
def _walk_in_basis(
    step_in_basis: Floats, size: int, distance: float, tolerance: float, offset: Floats
) -> bool:
    """Walk from `distance` times the first basis vector, and return whether `size` vectors were enough.

    Row j of `step_in_basis` holds the coordinates of P·basis[j], and `offset` gets those of the walk's end.
    """
    before = np.empty(len(offset), np.float32)
    offset[:] = 0
    offset[0] = distance
    for _ in range(_MAX_STEPS):
        for i in range(0, size + 1, LANES):
            store(before, (i,), load(offset, (i,)))
        squares = filled(0)
        for i in range(0, size + 1, LANES):
            after = filled(0)
            for j in range(size):
                after += load_one(before, (j,)) * load(step_in_basis, (j, i))
            store(offset, (i,), after)
            change = after - load(before, (i,))
            squares += change * change
        if abs(offset[size]) > _MAX_LEAK * tolerance:
            return False
        if lane_sum(squares) <= tolerance * tolerance:
            return True
    offset[:] = 0
    return True


@kernel
def _normalise(vector: Floats) -> float:
    """Scale a vector to length 1, unless it is 0, and return the length that it had."""
    length = math.sqrt(_dot(vector, vector))
    if length > 0:
        for i in range(0, len(vector), LANES):
            store(vector, (i,), load(vector, (i,)) / length)
    return length


@kernel
def _dot(left: Floats, right: Floats) -> float:
    sums = filled(0)
    for i in range(0, len(left), LANES):
        sums += load(left, (i,)) * load(right, (i,))
    return lane_sum(sums)


@kernel
def _add_multiple(target: Floats, factor: float, vector: Floats) -> None:
    for i in range(0, len(target), LANES):
        store(target, (i,), load(target, (i,)) + factor * load(vector, (i,)))
