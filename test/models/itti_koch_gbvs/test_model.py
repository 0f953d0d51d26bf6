import numpy as np
import pytest
from support.inputs import noise, read_rgb, small_frame
from support.references import peak_of, reference_correlations

from saliency_ros.models.itti_koch_gbvs import IttiKochGbvs
from saliency_ros.settings import settings_of


def test_correlates_with_every_reference_map(real_data, kitti):
    assert reference_correlations(IttiKochGbvs(), "itti_koch_gbvs", real_data, kitti).min() >= 0.9999


# From the authors' program, on KITTI's semantic training set.
@pytest.mark.parametrize(
    ("frame", "mean", "peak"), [("000000_10", 0.3636, (227, 978)), ("000104_10", 0.2999, (82, 590))]
)
def test_check_values(kitti, frame, mean, peak):
    saliency = IttiKochGbvs()(read_rgb(kitti / "training" / "image_2" / f"{frame}.png"))
    assert saliency.mean() == pytest.approx(mean, abs=1e-3)
    assert peak_of(saliency) == pytest.approx(peak, abs=1)
    assert (saliency.min(), saliency.max()) == (0, 1)


@pytest.mark.parametrize("height", [140, 300])  # without a fifth level, and with one
@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 0), (90, 20, 20)])
def test_finds_a_square_on_a_plain_ground(height, colour):
    rgb = np.full((height, 500, 3), 90, np.uint8)
    rgb[60:90, 320:350] = colour
    assert peak_of(IttiKochGbvs()(rgb)) == pytest.approx((75, 335), abs=10)


@pytest.mark.parametrize(("name", "setting"), settings_of(IttiKochGbvs).items())
def test_each_setting_changes_the_map(name, setting):
    rgb = small_frame(0)[0]
    for value in setting.limits:
        assert np.abs(IttiKochGbvs(**{name: value})(rgb) - IttiKochGbvs()(rgb)).max() > 1e-3, value


def test_grey_picture_has_no_colour_maps():
    grey = noise(200, 300)[..., [0, 0, 0]]
    assert np.allclose(IttiKochGbvs()(grey), IttiKochGbvs()(255 - grey), atol=1e-3)


def test_constant_intensity_adds_no_noise():
    dim, bright = noise(200, 300) // 2, noise(200, 300) // 2
    dim[..., 2], bright[..., 2] = 171, 253  # the intensity is the brightest channel
    assert np.allclose(IttiKochGbvs()(dim), IttiKochGbvs()(bright), atol=1e-3)
