import cv2
import numpy as np
import pytest

from saliency_ros.imaging.resize.bilinear import resize_map

SHAPES = [(375, 1242), (64, 64), (1, 1), (1, 5000), (700, 2), (30, 100)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("small_shape", [(64, 64), (1, 1), (5, 9)])
def test_agrees_with_opencv(small_shape, shape):
    small = np.random.default_rng(0).random(small_shape, np.float32)
    np.testing.assert_allclose(resize_map(small, shape), cv2.resize(small, shape[::-1]), atol=1e-5)


@pytest.mark.parametrize("shape", SHAPES)
def test_rounding_never_leaves_the_unit_range(shape):
    small = np.random.default_rng(0).uniform(-1, 2, (64, 64)).clip(0, 1).astype(np.float32)
    resized = resize_map(small, shape)
    assert 0 <= resized.min() <= resized.max() <= 1
