"""What `itti_koch`, `gbvs` and `itti_koch_gbvs` have in common."""

import numpy as np
import pytest
from support.inputs import noise, small_frame
from support.references import peak_of, read_frame

from saliency_ros import create_model

HARELS = ["gbvs", "itti_koch_gbvs"]


# From the authors' programs with their defaults, on KITTI's semantic training set.
@pytest.mark.parametrize(
    ("name", "frame", "mean", "mean_error", "peak", "peak_error"),
    [
        ("itti_koch", "000000_10", 0.0490, 1e-4, (212, 271), 0),
        ("itti_koch", "000104_10", 0.0372, 1e-4, (91, 604), 0),
        ("gbvs", "000000_10", 0.2115, 1e-3, (208, 281), 0),  # our display curves are a fit
        ("gbvs", "000104_10", 0.0581, 1e-3, (95, 601), 0),
        ("itti_koch_gbvs", "000000_10", 0.3636, 1e-3, (227, 978), 1),
        ("itti_koch_gbvs", "000104_10", 0.2999, 1e-3, (82, 590), 1),
    ],
)
def test_check_values(kitti, name, frame, mean, mean_error, peak, peak_error):
    saliency = create_model(name)(read_frame(kitti, frame))
    assert saliency.mean() == pytest.approx(mean, abs=mean_error)
    assert peak_of(saliency) == pytest.approx(peak, abs=peak_error)
    assert (saliency.min(), saliency.max()) == (0, 1)


@pytest.mark.parametrize(
    ("name", "height", "top", "red", "error"),
    [
        ("itti_koch", 300, 100, (200, 40, 40), 20),
        ("gbvs", 300, 100, (200, 40, 40), 20),
        ("itti_koch_gbvs", 300, 60, (90, 20, 20), 10),
        ("itti_koch_gbvs", 140, 60, (90, 20, 20), 10),  # too low for a fifth level
    ],
)
def test_finds_a_square_on_a_plain_ground(name, height, top, red, error):
    rgb = np.full((height, 500, 3), 90, np.uint8)
    for colour in [(255, 255, 255), (0, 0, 0), red]:
        rgb[top : top + 30, 320:350] = colour
        assert peak_of(create_model(name)(rgb)) == pytest.approx((top + 15, 335), abs=error), colour


@pytest.mark.parametrize("name", HARELS)
def test_grey_picture_has_no_colour_maps(name):
    model = create_model(name)
    for grey in (small_frame(0)[0].repeat(2, axis=0)[..., [1, 1, 1]], noise(200, 300)[..., [0, 0, 0]]):
        # Intensity and orientation are the same for a negative; the colours are not.
        assert np.allclose(model(grey), model(255 - grey), atol=1e-3)


@pytest.mark.parametrize("name", HARELS)
def test_constant_intensity_adds_no_noise(name):
    model, dim, bright = create_model(name), noise(200, 300) // 2, noise(200, 300) // 2
    dim[..., 2], bright[..., 2] = 171, 253  # the intensity is the brightest channel
    assert np.allclose(model(dim), model(bright), atol=1e-3)
