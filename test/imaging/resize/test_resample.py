import numpy as np
import pytest
from support.inputs import noise

from saliency_ros.imaging.banded import Band
from saliency_ros.imaging.resize.reduction import picture_step
from saliency_ros.imaging.resize.resample import resample


def random_band(rng, length, new_length, taps):
    """Return a band and its matrix. Weights are few sixteenths, so sums are exact and often ties."""
    sources = rng.integers(0, length, (new_length, taps))
    weights = rng.multinomial(17, np.ones(taps) / taps, new_length) / 16
    matrix = np.zeros((new_length, length))
    np.add.at(matrix, (np.arange(new_length)[:, None], sources), weights)
    return Band(sources, weights), matrix


@pytest.mark.parametrize("taps", [1, 4, 5, 37])
@pytest.mark.parametrize("shape", [(1, 1), (23, 31), (9, 5000)])
def test_equals_two_matrix_products_rounded_up_at_halves_and_limited(shape, taps):
    rng, rgb = np.random.default_rng(taps), noise(*shape)
    down, left = random_band(rng, shape[0], 35, taps)
    across, right = random_band(rng, shape[1], 19, taps)
    exact = np.einsum("yi,ijc,xj->yxc", left, rgb, right, optimize=True)
    np.testing.assert_array_equal(
        resample(rgb, picture_step(down, across)), np.minimum(np.floor(exact + 0.5), 255)
    )
