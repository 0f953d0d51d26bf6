import numpy as np
import pytest

from saliency_ros.models.itti_koch_gbvs.peak_weight import sum_by_peaks


@pytest.mark.parametrize(
    ("peaks", "factor"),
    [
        ({(0, 3): 10}, 1),  # the border holds no peak
        ({(2, 3): 10}, 100),
        ({(2, 3): 10, (4, 20): 0.9}, 100),
        ({(2, 3): 10, (3, 4): 4}, 9),  # diagonal samples are not neighbours
        ({(2, 3): 10, (4, 20): 1.75, (4, 21): 1.75}, 5.5**2),  # all of a plateau counts
    ],
)
def test_factor_follows_the_peaks(peaks, factor):
    plane = np.zeros((6, 25), np.float32)
    for position, height in peaks.items():
        plane[position] = height
    assert np.allclose(sum_by_peaks(3 * plane[None] - 2, 0.1, 0), factor * plane, atol=1e-3)


def test_noise_adds_nothing():
    assert not sum_by_peaks(np.random.default_rng(0).random((2, 6, 9), np.float32), 0.1, 1).any()
