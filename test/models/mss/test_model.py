import cv2
import numpy as np
import pytest
from support.inputs import noise, small_frame
from support.references import peak_of

from saliency_ros.models.mss import MultiScaleSymmetry
from saliency_ros.settings import settings_of


@pytest.mark.parametrize("shade", [0, 255])
def test_finds_the_middle_of_a_disc(shade):
    rgb = cv2.circle(np.full((320, 480, 3), 120, np.uint8), (300, 140), 40, (shade,) * 3, -1)
    saliency = MultiScaleSymmetry()(rgb)
    assert peak_of(saliency) == pytest.approx((140, 300), abs=8)
    assert (saliency.min(), saliency.max()) == (0, 1)


def test_follows_a_mirrored_transposed_or_negative_picture():
    model, rgb = MultiScaleSymmetry(), noise(203, 317)
    expected = model(rgb)
    assert np.allclose(model(rgb[::-1, ::-1]), expected[::-1, ::-1], atol=1e-3)
    assert np.allclose(model(rgb.transpose(1, 0, 2)), expected.T, atol=1e-3)
    assert np.allclose(model(255 - rgb), expected, atol=1e-3)


def test_frame_too_small_for_a_pair_gives_zeros():
    assert not MultiScaleSymmetry()(noise(71, 71)).any()
    assert MultiScaleSymmetry()(noise(24, 72)).any()


@pytest.mark.parametrize(("name", "setting"), settings_of(MultiScaleSymmetry).items())
def test_each_setting_changes_the_map(name, setting):
    rgb = cv2.resize(small_frame(0)[0], (900, 700))
    for value in setting.limits:
        saliency = MultiScaleSymmetry(**{name: value})(rgb)
        assert saliency.max() == 1, value
        assert np.abs(saliency - MultiScaleSymmetry()(rgb)).max() > 1e-3, value
