import numpy as np
import pytest

from saliency_ros.fitting.optimiser import Optimiser
from saliency_ros.models.learnt.network import Layer


def test_a_step_opposes_the_gradient_equally_in_all_its_directions():
    rng = np.random.default_rng(0)
    gradient = Layer(rng.standard_normal((3, 3, 8, 16), np.float32), rng.standard_normal(16, np.float32))
    layer = Layer(*map(np.zeros_like, gradient))
    Optimiser([layer]).step([gradient], learning_rate_factor=1)
    left, _, right = np.linalg.svd(gradient.weights.reshape(-1, 16), full_matrices=False)
    lengths = left.T @ layer.weights.reshape(-1, 16) @ right.T
    assert lengths == pytest.approx(np.diag(np.diag(lengths)), abs=1e-5)
    assert np.diag(lengths) == pytest.approx(-0.02, rel=0.35)
    assert layer.bias == pytest.approx(-0.0003 * np.sign(gradient.bias), rel=1e-3)
