import numpy as np
import pytest

from saliency_ros.models.gbvs.graph import closeness_tiles, connect, empty_weights, multiply
from saliency_ros.models.gbvs.walk import Walk

GRIDS = [(10, 32), (7, 9), (1, 32), (3, 2)]


def plain_weights(values, sigma):
    nodes = np.argwhere(np.ones(values.shape))
    squared = ((nodes[:, None] - nodes) ** 2).sum(axis=2)
    flat = values.ravel().astype(float)
    return np.abs(flat[:, None] - flat) * np.exp(-squared / (2 * sigma**2))


def plain_walk(values, sigma, tolerance):
    weights = plain_weights(values, sigma)
    step = weights / weights.sum(axis=0)
    before = np.full(values.size, 1 / values.size)
    while np.linalg.norm((after := step @ before) - before) > tolerance:
        before = after
    return after


@pytest.mark.parametrize("grid", GRIDS)
def test_triangle_gives_the_whole_product(grid):
    values, vector = np.random.default_rng(0).random((2, *grid), np.float32)
    closeness, product = closeness_tiles(grid, 3), np.empty(values.size, np.float32)
    weights = empty_weights(closeness)
    connect(values.ravel(), closeness, weights)
    multiply(weights, vector.ravel(), product)
    np.testing.assert_allclose(product, plain_weights(values, 3) @ vector.ravel(), rtol=1e-4)


@pytest.mark.parametrize(("sigma", "tolerance"), [(3.15, 1e-4), (3.15, 1e-2), (1, 1e-4), (2, 1e-6)])
@pytest.mark.parametrize("grid", GRIDS)
def test_stops_where_the_plain_walk_does(grid, sigma, tolerance):
    ramp = np.linspace(0.2, 1, grid[1], dtype=np.float32)  # makes the walk drift for many steps
    maps = np.random.default_rng(1).random((4, *grid), np.float32) ** 2 * ramp
    for values, activation in zip(maps, Walk(grid, sigma, tolerance)(maps), strict=True):
        error = activation.ravel() / values.size - plain_walk(values, sigma, tolerance)
        assert np.linalg.norm(error) < tolerance + 1e-5


def test_map_that_is_constant_but_for_rounding_stays_uniform():
    maps = 0.7 + 1e-6 * np.random.default_rng(0).random((1, 10, 32), np.float32)
    assert (Walk((10, 32), 3.15, 1e-4)(maps) == 1).all()


def test_walk_that_swings_for_ever_gives_its_equilibrium():
    values = np.zeros((10, 32), np.float32)
    values[4:6, 3:6] = 1
    degrees = plain_weights(values, 3.15).sum(axis=0)
    activation = Walk(values.shape, 3.15, 1e-4)(values[None])
    assert np.allclose(activation.ravel(), degrees / degrees.mean(), atol=1e-3)
