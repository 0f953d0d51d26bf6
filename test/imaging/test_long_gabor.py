import numpy as np
import pytest
from scipy import ndimage

from saliency_ros.imaging.long_gabor import LongGabor


def plain_response(plane, degrees, wave):
    y, x = np.mgrid[-13:14, -13:14]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    u, v = y * cos - x * sin, y * sin + x * cos
    kernel = wave(2 * u) * np.exp(-(u**2) / 8 - v**2 / 32)
    kernel -= kernel.mean()
    return np.abs(ndimage.correlate(plane.astype(float), kernel / np.linalg.norm(kernel), mode="nearest"))


@pytest.mark.parametrize("shape", [(8, 8), (23, 77), (41, 32)])
def test_matches_the_square_kernels(shape):
    plane = np.random.default_rng(0).random(shape, np.float32)
    plain = [
        sum(plain_response(plane, angle, wave) for wave in (np.cos, np.sin)) for angle in (0, 45, 90, 135)
    ]
    np.testing.assert_allclose(LongGabor(shape)(plane), plain, atol=1e-3)


def test_constant_plane_has_no_energy():
    assert LongGabor((30, 40))(np.ones((30, 40), np.float32)).max() < 2e-6
