import numpy as np
import pytest
from scipy import ndimage

from saliency_ros.models.itti_koch.competition import Competition, lateral_filter


def plain_filter(values, gain, sigma, radius):
    sigma *= max(values.shape)
    taps = gain / (sigma * np.sqrt(2 * np.pi)) * np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    kernel = np.outer(taps, taps)
    inside = ndimage.correlate(np.ones_like(values), kernel, mode="constant")
    return ndimage.correlate(values, kernel, mode="constant") * kernel.sum() / inside


@pytest.mark.parametrize(
    ("shape", "radii"),
    [((23, 77), (4, 10)), ((40, 30), (2, 14)), ((3, 20), (1, 15)), ((45, 83), (5, 21)), ((70, 69), (4, 33))],
)
def test_matches_the_plain_rounds(shape, radii):
    maps = 10 * np.random.default_rng(0).random((3, *shape), np.float32) ** 8
    compete = Competition(lateral_filter(shape, 0.5, 0.02), lateral_filter(shape, 1.5, 0.25), 0.02, 3)
    for result, plain in zip(compete(maps.copy()), maps.astype(float), strict=True):
        for _ in range(3):
            balance = plain_filter(plain, 0.5, 0.02, radii[0]) - plain_filter(plain, 1.5, 0.25, radii[1])
            plain[:] = np.maximum(plain + balance - 0.02 * plain.max(), 0)
        assert plain.any()
        assert np.allclose(result, plain, atol=1e-4)


@pytest.mark.parametrize(("gain", "sigma", "total"), [(0.5, 0.02, 0.49853), (1.5, 0.25, 0.62190)])
def test_cut_kernels_keep_their_sums_up_to_the_edge(gain, sigma, total):
    filtered = lateral_filter((23, 77), gain, sigma)(np.ones((1, 23, 77), np.float32))
    assert np.allclose(np.sqrt(filtered), total, atol=1e-5)
