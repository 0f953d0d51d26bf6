import cv2
import numpy as np
import pytest
from support.bands import apply

from saliency_ros.imaging.interpolation import linear, sharp_cubic


@pytest.mark.parametrize(("matrix", "mode"), [(linear, cv2.INTER_LINEAR), (sharp_cubic, cv2.INTER_CUBIC)])
@pytest.mark.parametrize(("inputs", "outputs"), [(1, 5), (7, 7), (12, 47), (47, 23), (3, 1)])
def test_resizes_as_opencv_does(matrix, mode, inputs, outputs):
    values = np.random.default_rng(0).random(inputs)
    expected = cv2.resize(values[None], (outputs, 1), interpolation=mode)[0]
    assert np.allclose(apply(matrix(inputs, outputs), values), expected, atol=1e-5)
