import numpy as np
import pytest
from saliency_ros.imaging.separable import make_mix, mix_bytes


def random_mix(rng, length, new_length, taps):
    """Return a mix and its matrix. Weights are few sixteenths, so sums are exact and often ties."""
    sources = rng.integers(0, length, (new_length, taps))
    weights = rng.multinomial(17, np.ones(taps) / taps, new_length) / 16
    matrix = np.zeros((new_length, length))
    np.add.at(matrix, (np.arange(new_length)[:, None], sources), weights)
    return make_mix(sources, weights), matrix


@pytest.mark.parametrize("taps", [1, 4, 5, 37])
@pytest.mark.parametrize("shape", [(1, 1), (23, 31), (23, 31, 3), (9, 5000, 3)])
def test_equals_two_matrix_products_rounded_up_at_halves_and_limited(shape, taps):
    rng = np.random.default_rng(taps)
    picture = rng.integers(0, 256, shape, np.uint8)
    down, left = random_mix(rng, shape[0], 35, taps)
    across, right = random_mix(rng, shape[1], 19, taps)
    exact = np.einsum("yi,ij...,xj->yx...", left, picture, right, optimize=True)
    np.testing.assert_array_equal(mix_bytes(picture, down, across), np.minimum(np.floor(exact + 0.5), 255))
