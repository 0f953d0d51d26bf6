import numpy as np

from saliency_ros.models.cas.lab_d50 import lab_d50


def test_known_colours():
    rgb = np.array([[(0, 0, 0), (10, 10, 10), (255, 255, 255), (255, 0, 0), (0, 0, 255)]], np.uint8)
    expected = [(0, 0, 0), (2.74, 0, 0), (100, 0, 0), (54.29, 80.81, 69.89), (29.57, 68.30, -112.03)]
    assert np.allclose(lab_d50(rgb)[:, 0].T, expected, atol=0.02)
