import cv2
import numpy as np
import pytest
from support.inputs import noise

from saliency_ros.imaging.resize.area import resize_area


def exact_means(rgb, shape):
    """Repeat each pixel until the blocks to average are whole."""
    means = rgb.astype(float)
    for new_length in shape:
        repeated = np.repeat(means, new_length, axis=0)
        means = repeated.reshape(new_length, -1, *means.shape[1:]).mean(axis=1).swapaxes(0, 1)
    return means


@pytest.mark.parametrize(
    ("shape", "new_shape"),
    [((37, 53), (11, 20)), ((40, 60), (20, 20)), ((9, 9), (9, 8)), ((1, 500), (1, 7)), ((300, 2), (1, 1))],
)
def test_each_pixel_is_the_rounded_mean_of_its_area(shape, new_shape):
    rgb = noise(*shape)
    assert np.abs(resize_area(rgb, new_shape) - exact_means(rgb, new_shape)).max() < 0.501


@pytest.mark.parametrize(
    ("shape", "new_shape"),
    [((375, 1242), (120, 400)), ((60, 80), (30, 40)), ((30, 40), (300, 400)), ((30, 40), (20, 50))],
)
def test_agrees_with_opencv(shape, new_shape):
    rgb = noise(*shape)
    expected = cv2.resize(rgb, new_shape[::-1], interpolation=cv2.INTER_AREA)
    difference = cv2.absdiff(resize_area(rgb, new_shape), expected)
    assert difference.max() <= 1
    assert difference.mean() < 1e-4
