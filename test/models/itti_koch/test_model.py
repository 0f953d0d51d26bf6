import numpy as np
import pytest
from support.inputs import noise, read_rgb, small_frame
from support.references import peak_of

from saliency_ros.models.itti_koch import IttiKoch
from saliency_ros.settings import settings_of


# From the authors' program with its defaults, on KITTI's semantic training set.
@pytest.mark.parametrize(
    ("frame", "mean", "peak"), [("000000_10", 0.0490, (212, 271)), ("000104_10", 0.0372, (91, 604))]
)
def test_check_values(kitti, frame, mean, peak):
    saliency = IttiKoch()(read_rgb(kitti / "training" / "image_2" / f"{frame}.png"))
    assert saliency.mean() == pytest.approx(mean, abs=1e-4)
    assert peak_of(saliency) == peak
    assert (saliency.min(), saliency.max()) == (0, 1)


@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 0), (200, 40, 40)])
def test_finds_a_square_on_a_plain_ground(colour):
    rgb = np.full((300, 500, 3), 90, np.uint8)
    rgb[100:130, 320:350] = colour
    assert peak_of(IttiKoch()(rgb)) == pytest.approx((115, 335), abs=20)


@pytest.mark.parametrize(("name", "setting"), settings_of(IttiKoch).items())
def test_each_setting_changes_the_map(name, setting):
    rgb = small_frame(0)[0] // 3  # dim enough to have dark pixels
    for value in setting.limits:
        assert np.abs(IttiKoch(**{name: value})(rgb) - IttiKoch()(rgb)).max() > 1e-3, value


def test_more_rounds_leave_less_of_the_map_salient():
    rgb = small_frame(0)[0]
    assert IttiKoch(rounds=6)(rgb).mean() < IttiKoch(rounds=1)(rgb).mean()


def test_constant_colour_adds_no_noise():
    red = noise(200, 300) // 2 + 64
    red[..., 1:] = 0  # red–green is 1 everywhere, up to rounding
    colourless = IttiKoch(min_brightness=1)(red)
    assert colourless.any()
    assert np.allclose(IttiKoch()(red), colourless, atol=1e-4)


def test_strongest_excitation_on_the_smallest_map_does_not_overflow():
    model = IttiKoch(rounds=8, excitation=2, excitation_sigma=0.005, inhibition=0, global_inhibition=0)
    assert np.isfinite(model(noise(32, 32))).all()
