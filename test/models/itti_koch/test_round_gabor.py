import numpy as np
import pytest
from scipy import ndimage

from saliency_ros.models.itti_koch.round_gabor import RoundGabor


def plain_response(plane, degrees, wave):
    y, x = np.mgrid[-4:5, -4:5]
    u = y * np.cos(np.radians(degrees)) - x * np.sin(np.radians(degrees))
    kernel = np.exp(-(x**2 + y**2) / (2 * 2.3333**2)) * wave(2 * np.pi * u / 7)
    kernel -= kernel.mean()
    response = ndimage.correlate(plane.astype(float), kernel / np.linalg.norm(kernel), mode="constant")
    if len(plane) >= 4:
        is_kept = degrees == 90 and wave is np.sin
        response[:4, 4:-4] *= np.c_[[51 / 32, 153 / 64, 153 / 224, 51 / 16]] * is_kept
        response[-4:, 4:-4] *= np.c_[[153 / 64, 153 / 80, 153 / 16, 51 / 32]] * is_kept
    return np.abs(response)


@pytest.mark.parametrize("step", [1, 3])
@pytest.mark.parametrize("shape", [(23, 37), (5, 19), (3, 12), (11, 8), (1, 1)])
def test_matches_the_plain_filters_at_the_chosen_samples(shape, step):
    plane = np.random.default_rng(0).random(shape, np.float32)
    plain = np.array(
        [sum(plain_response(plane, angle, wave) for wave in (np.cos, np.sin)) for angle in (0, 45, 90, 135)]
    )
    gabor = RoundGabor(shape, *(np.arange(0, side, step) for side in shape))
    np.testing.assert_allclose(gabor(plane), plain[:, ::step, ::step], atol=2e-5)
