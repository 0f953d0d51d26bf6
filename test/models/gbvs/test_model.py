import numpy as np
import pytest
from support.inputs import noise, read_rgb, small_frame
from support.references import peak_of

from saliency_ros.models.gbvs import Gbvs
from saliency_ros.settings import settings_of


# From the authors' program with its defaults, on KITTI's semantic training set. Our display curves are a fit.
@pytest.mark.parametrize(
    ("frame", "mean", "peak"), [("000000_10", 0.2115, (208, 281)), ("000104_10", 0.0581, (95, 601))]
)
def test_check_values(kitti, frame, mean, peak):
    saliency = Gbvs()(read_rgb(kitti / "training" / "image_2" / f"{frame}.png"))
    assert saliency.mean() == pytest.approx(mean, abs=1e-3)
    assert peak_of(saliency) == peak
    assert (saliency.min(), saliency.max()) == (0, 1)


@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 0), (200, 40, 40)])
def test_finds_a_square_on_a_plain_ground(colour):
    rgb = np.full((300, 500, 3), 90, np.uint8)
    rgb[100:130, 320:350] = colour
    assert peak_of(Gbvs()(rgb)) == pytest.approx((115, 335), abs=20)


@pytest.mark.parametrize(("name", "setting"), settings_of(Gbvs).items())
def test_each_setting_changes_the_map(name, setting):
    rgb = small_frame(0)[0]
    for value in setting.limits:
        assert np.abs(Gbvs(**{name: value})(rgb) - Gbvs()(rgb)).max() > 1e-3, value


def test_grey_picture_has_no_colour_maps():
    grey = small_frame(0)[0].repeat(2, axis=0)[..., [1, 1, 1]]
    # Intensity and orientation are the same for a negative; the display curves are not.
    assert np.allclose(Gbvs()(grey), Gbvs()(255 - grey), atol=1e-3)


def test_constant_intensity_adds_no_noise():
    rgb = noise(200, 300) // 2
    dim, bright = rgb.copy(), rgb.copy()
    dim[..., 2], bright[..., 2] = 171, 253  # the intensity is the brightest channel
    assert np.allclose(Gbvs()(dim), Gbvs()(bright), atol=1e-3)
