import numpy as np
import pytest

from saliency_ros.models.aws.hotelling import add_hotelling


def hotelling(features):
    total = np.zeros(features.shape[1], np.float32)
    add_hotelling(features.astype(np.float32), total)
    return total


@pytest.mark.parametrize(("count", "samples"), [(1, 5), (5, 333), (7, 1024), (7, 20_001)])
def test_matches_the_definition(count, samples):
    rng = np.random.default_rng(samples)
    features = (np.eye(count) + 0.5) @ rng.exponential(size=(count, samples))
    centred = features - features.mean(axis=1, keepdims=True)
    expected = (centred * np.linalg.solve(centred @ centred.T / samples, centred)).sum(axis=0)
    assert np.allclose(hotelling(features), expected, rtol=1e-3, atol=1e-4)


def test_constant_and_repeated_features_are_left_out():
    a, b = np.random.default_rng(0).random((2, 500))
    assert np.allclose(hotelling(np.stack([a * 0 + 3, a, 2 * a, b])), hotelling(np.stack([a, b])), atol=1e-4)
    assert not hotelling(np.ones((3, 40))).any()


def test_adds_to_the_total():
    total = np.ones(2, np.float32)
    add_hotelling(np.array([[0, 4]], np.float32), total)
    assert total.tolist() == [2, 2]
