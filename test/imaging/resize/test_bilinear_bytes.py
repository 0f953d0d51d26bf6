import cv2
import numpy as np
import pytest

from saliency_ros.imaging.resize.bilinear_bytes import resize_bytes, sample_grey

SHAPES = [(375, 1242), (64, 64), (128, 128), (1, 1), (1, 2), (1, 5000), (700, 2), (30, 100)]


@pytest.mark.parametrize("shape", SHAPES)
def test_sampling_equals_converting_the_whole_frame_first(shape):
    rgb = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    grey = ((rgb @ np.array([9798, 19235, 3735]) + 16384) // 32768).astype(np.uint8)
    expected = cv2.resize(grey, (64, 48), interpolation=cv2.INTER_LINEAR_EXACT)
    np.testing.assert_array_equal(sample_grey(rgb, (48, 64)), expected)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("small_shape", [(120, 400), (3, 7), (1, 1)])
def test_resizing_equals_opencv(small_shape, shape):
    small = np.random.default_rng(0).integers(0, 256, small_shape, np.uint8)
    np.testing.assert_array_equal(resize_bytes(small, shape), cv2.resize(small, shape[::-1]))
