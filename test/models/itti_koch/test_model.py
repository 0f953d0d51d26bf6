import numpy as np
from support.inputs import noise, small_frame

from saliency_ros.models.itti_koch import IttiKoch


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
