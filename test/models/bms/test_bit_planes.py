import cv2
import numpy as np
import pytest

from saliency_ros.models.bms.bit_planes import sum_dilated_maps


def one_by_one(lows, highs, radius):
    total = np.zeros((highs.shape[0], highs.shape[2]))
    square = np.ones((2 * radius + 1, 2 * radius + 1), np.uint8)
    for picture in range(highs.shape[1]):
        for k in range(highs.max()):
            mask = (lows[:, picture] <= k) & (k < highs[:, picture])
            dilated = cv2.dilate(mask.astype(np.uint8), square)
            total += dilated / np.sqrt(max(1, int(dilated.sum())))
    return total


@pytest.mark.parametrize("radius", [0, 1, 3, 5, 32])
@pytest.mark.parametrize("top", [1, 32, 33, 255])
@pytest.mark.parametrize("shape", [(37, 2, 53), (3, 1, 3)])
def test_equals_treating_each_map_alone(shape, top, radius):
    rng = np.random.default_rng(top)
    highs = rng.integers(0, top + 1, shape, np.uint8)
    lows = np.where(rng.random(shape) < 0.03, rng.random(shape) * highs, highs).astype(np.uint8)
    lows[-1, 0, -1], highs[-1, 0, -1] = 0, top
    expected = one_by_one(lows, highs, radius)
    np.testing.assert_allclose(sum_dilated_maps(lows, highs, radius), expected, rtol=1e-5)


def test_counts_full_maps_without_overflow():
    highs = np.full((100, 1, 400), 32, np.uint8)
    np.testing.assert_allclose(sum_dilated_maps(np.zeros_like(highs), highs, 0), 32 / 200, rtol=1e-5)
