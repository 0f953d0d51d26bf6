import cv2
import numpy as np
import pytest

from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.resize.interpolation import linear
from saliency_ros.models.vocus.enlarged_sum import EnlargedSum


@pytest.mark.parametrize("shape", [(1, 1), (16, 32), (37, 53)])
def test_equals_the_sum_of_resized_maps(shape):
    rng = np.random.default_rng(0)
    maps = [rng.random(small, np.float32) for small in (shape, (9, 20), (2, 1))]
    out = np.empty(shape, np.float32)
    enlargements = [Separable.of(*map(linear, small.shape, shape)) for small in maps]
    EnlargedSum(enlargements, [len(small) for small in maps])(maps, out)
    assert np.allclose(out, sum(cv2.resize(small, shape[::-1]) for small in maps), atol=1e-5)
