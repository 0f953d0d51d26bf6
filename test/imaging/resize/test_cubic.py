import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline

from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.resize.interpolation import cubic
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch

KEYS = CubicHermiteSpline([-2, -1, 0, 1, 2], [0, 0, 1, 0, 0], [0, 0.5, 0, -0.5, 0])


def plain_cubic(inputs, outputs):
    margin = 3 * inputs
    centres = (np.arange(outputs)[:, None] + 0.5) * inputs / outputs - 0.5
    distances = (centres - np.arange(-margin, inputs + margin)) * min(outputs / inputs, 1)
    weights = KEYS(np.clip(distances, -2, 2))
    mirrored = np.pad(np.eye(inputs), ((margin, margin), (0, 0)), "symmetric")
    return weights @ mirrored / weights.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("before", "after"), [((10, 32), (75, 131)), ((93, 77), (10, 32)), ((1, 9), (5, 1)), ((2, 5), (9, 5))]
)
def test_matches_the_plain_resampling(before, after):
    small = np.random.default_rng(0).random(before, np.float32) + 1
    a, b = map(plain_cubic, before, after)
    expected, resampling = a @ small @ b.T, Separable.of(*map(cubic, before, after))
    assert np.allclose(resampling(small[None])[0], expected, atol=1e-5)
    if np.ptp(expected) > 1e-3:
        stretched = enlarge_and_stretch(small, resampling)
        assert np.allclose(stretched, (expected - expected.min()) / np.ptp(expected), atol=1e-5)
        assert (stretched.min(), stretched.max()) == (0, 1)


def test_rounding_noise_is_not_stretched():
    flat = np.full((7, 9), 2.7, np.float32)
    assert not enlarge_and_stretch(flat, Separable.of(cubic(7, 100), cubic(9, 123))).any()
