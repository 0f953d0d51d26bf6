import cv2
import numpy as np
import pytest
from support.bands import apply

from saliency_ros.imaging.resize.interpolation import antialiased_linear, linear, opencv_cubic


@pytest.mark.parametrize(("matrix", "mode"), [(linear, cv2.INTER_LINEAR), (opencv_cubic, cv2.INTER_CUBIC)])
@pytest.mark.parametrize(("inputs", "outputs"), [(1, 5), (7, 7), (12, 47), (47, 23), (3, 1)])
def test_resizes_as_opencv_does(matrix, mode, inputs, outputs):
    values = np.random.default_rng(0).random(inputs)
    expected = cv2.resize(values[None], (outputs, 1), interpolation=mode)[0]
    assert np.allclose(apply(matrix(inputs, outputs), values), expected, atol=1e-5)


def test_antialiased_linear_widens_only_when_it_shrinks():
    assert np.allclose(apply(antialiased_linear(4, 2), np.array([8, 0, 0, 16])), [4, 8])
    assert np.allclose(apply(antialiased_linear(2, 4), np.array([0, 4])), [0, 1, 3, 4])
