import numpy as np
import pytest
from scipy.signal import correlate

from saliency_ros.fitting.gradients import find_gradients
from saliency_ros.fitting.training import initial_network
from saliency_ros.models.learnt.border import clear_border
from saliency_ros.models.learnt.convolution import convolve
from saliency_ros.models.learnt.cues import CUES
from saliency_ros.models.learnt.network import DOWN, PLAN, UP, log_odds, run_network


def random_grid(rng, height, width, channels):
    return clear_border(rng.standard_normal((height + 2, width + 2, channels), np.float32))


def plain_network(layers, cues):
    """The same network in double precision, where finite differences are exact enough."""
    cells, skipped, remaining = cues[1:-1, 1:-1].astype(float), [], list(layers)
    for step in PLAN:
        height, width, _ = cells.shape
        if step == DOWN:
            skipped.append(cells)
            cells = cells.reshape(height // 2, 2, width // 2, 2, -1).max(axis=(1, 3))
        elif step == UP:
            cells = cells.repeat(2, axis=0).repeat(2, axis=1) + skipped.pop()
        else:
            weights, bias = remaining.pop(0)
            padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)))
            cells = bias + sum(
                padded[y : y + height, x : x + width] @ weights[y, x] for y, x in np.ndindex(3, 3)
            )
            cells = np.maximum(cells, 0) if remaining else cells
    return cells[..., 0]


@pytest.mark.parametrize(("width", "outputs"), [(8, 1), (13, 16), (17, 20)])
def test_convolution_is_scipys_correlation(width, outputs):
    rng = np.random.default_rng(0)
    grid, weights = random_grid(rng, 5, width, 3), rng.standard_normal((3, 3, 3, outputs), np.float32)
    bias = rng.standard_normal(outputs, np.float32)
    ours = convolve(grid, weights, bias, 0.0, np.ones((7, width + 2, outputs), np.float32))
    expected = np.dstack([correlate(grid, weights[..., output], "valid") for output in range(outputs)]) + bias
    assert ours == pytest.approx(np.pad(np.maximum(expected, 0), ((1, 1), (1, 1), (0, 0))), abs=1e-4)


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(1)
    network, cues = initial_network(rng), random_grid(rng, 32, 72, CUES)
    layers = network.layers
    grids = run_network(network, cues)
    assert log_odds(grids) == pytest.approx(plain_network(layers, cues), abs=1e-4)
    output_gradient = rng.standard_normal(log_odds(grids).shape, np.float32)
    for index, gradients in enumerate(find_gradients(network, grids, output_gradient)):
        for part, gradient in enumerate(gradients):
            nudge = 1e-8 * rng.standard_normal(gradient.shape)
            moved = [list(layer) for layer in layers]
            moved[index][part] = moved[index][part] + nudge
            change = np.sum(output_gradient * (plain_network(moved, cues) - plain_network(layers, cues)))
            assert np.sum(gradient * nudge) == pytest.approx(change, rel=2e-3), (index, part)
