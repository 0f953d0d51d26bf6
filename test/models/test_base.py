import numpy as np
import pytest
from support.inputs import noise

from saliency_ros.models.base import Model


class Recording(Model):
    def compute(self, image):
        self.image = image
        return np.ones(image.rgb.shape[:2], np.float32)


def test_the_hook_gets_a_read_only_picture_with_its_stamp_and_camera():
    model, rgb, camera = Recording(), noise(4, 6)[:, ::-1], object()
    model(rgb, stamp_ns=5, camera=camera)
    np.testing.assert_array_equal(model.image.rgb, rgb)
    assert model.image.rgb.flags.c_contiguous
    assert not model.image.rgb.flags.writeable
    assert model.image[1:] == (5, camera)


@pytest.mark.parametrize(("zeros_if_uniform", "peak"), [(True, 0), (False, 1)])
def test_a_model_can_opt_out_of_zeros_for_a_uniform_picture(zeros_if_uniform, peak, monkeypatch):
    monkeypatch.setattr(Recording, "zeros_if_uniform", zeros_if_uniform)
    assert Recording()(np.full((4, 6, 3), 9, np.uint8)).max() == peak
