import numpy as np
import pytest

from saliency_ros.models.gbvs.dkl import display_light, opponent_planes


def light_of(value):
    return display_light(np.full((3, 1, 1), value, np.float32)).ravel()


def test_a_value_takes_the_code_below_its_ceiling():
    assert light_of(0) == pytest.approx([0.025, 0.008, 0.042])
    assert light_of(120.5) == pytest.approx([0.246, 0.249, 0.296])
    assert light_of(255)[0] == pytest.approx(0.994 - (0.994 - 0.888) / 15)


def test_rounding_error_does_not_change_the_code():
    assert light_of(120.9999).tolist() == light_of(121).tolist() == light_of(121.0001).tolist()


def test_opponent_planes():
    r, g, b = light = np.random.default_rng(0).random((3, 4, 5), np.float32)
    expected = [0.30797 * r + g + 0.19399 * b, r - 0.58449 * g - 0.41931 * b, b - 0.24549 * r - 0.75867 * g]
    assert np.allclose(opponent_planes(light), expected, atol=1e-6)
