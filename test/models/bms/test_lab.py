import cv2
import numpy as np
import pytest

from saliency_ros.models.bms.lab import lab_planes


@pytest.mark.parametrize(("swap", "code"), [(False, cv2.COLOR_RGB2Lab), (True, cv2.COLOR_BGR2Lab)])
def test_equals_opencv_for_every_colour(swap, code):
    rgb = np.empty((256, 256, 3), np.uint8)
    rgb[..., 1], rgb[..., 2] = np.indices((256, 256))
    for red in range(256):
        rgb[..., 0] = red
        assert np.array_equal(cv2.merge(list(lab_planes(rgb, swap_red_blue=swap))), cv2.cvtColor(rgb, code))
