import cv2
import numpy as np
import pytest
from support.inputs import noise, read_rgb, small_frame
from support.references import correlation, peak_of

from saliency_ros.models.cas import ContextAware
from saliency_ros.settings import settings_of


def file_correlation(model, picture, reference):
    expected = cv2.imread(str(reference), 0)
    ours = cv2.resize(model(read_rgb(picture)), expected.shape[::-1], interpolation=cv2.INTER_AREA)
    return correlation(ours, expected)


def test_correlates_with_the_maps_of_the_authors_program(real_data):
    references = sorted((real_data / "reference" / "published" / "cas").glob("*_map.jpg"))
    assert len(references) == 39
    found = [
        file_correlation(ContextAware(), path.with_name(path.name.replace("_map", "")), path)
        for path in references
    ]
    assert np.mean(found) >= 0.94
    assert min(found) >= 0.75


# The reference maps come from the same method in plain arrays, with a step of 2 and 16 neighbours.
@pytest.mark.parametrize(("settings", "mean", "lowest"), [({}, 0.97, 0.94), ({"step_px": 2}, 0.9999, 0.9995)])
def test_correlates_with_the_plain_reconstruction(real_data, kitti, settings, mean, lowest):
    references = sorted((real_data / "reference" / "maps" / "cas_reconstruction").glob("*.png"))
    assert len(references) == 10
    model = ContextAware(**settings)
    found = [file_correlation(model, kitti / "training" / "image_2" / path.name, path) for path in references]
    assert np.mean(found) >= mean
    assert min(found) >= lowest


@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 0), (160, 60, 60)])
def test_finds_a_square_on_a_textured_ground(colour):
    rgb = 80 + noise(200, 500) // 8
    rgb[100:120, 320:340] = colour
    saliency = ContextAware()(rgb)
    assert peak_of(saliency) == pytest.approx((110, 330), abs=15)
    assert (saliency.min(), saliency.max()) == (0, 1)
    assert saliency[:, :200].max() < 0.2


def test_a_repeated_shape_is_less_salient_than_a_single_one():
    rgb = np.full((120, 250, 3), 120, np.uint8)
    for y in range(10, 110, 24):
        for x in range(10, 240, 24):
            rgb[y : y + 8, x : x + 8] = 200, 40, 40
    rgb[58:66, 154:162] = 40, 160, 40
    saliency = ContextAware()(rgb)
    assert saliency[62, 158] > 2 * saliency[62, 62]


def test_transposing_the_picture_transposes_the_map():
    rgb = small_frame(0)[0]
    assert np.allclose(ContextAware()(rgb.transpose(1, 0, 2)).T, ContextAware()(rgb), atol=0.02)


def test_detail_lost_in_the_working_picture_gives_zeros():
    rgb = np.full((300, 1000, 3), 90, np.uint8)
    rgb[100, 500] = 91
    assert not ContextAware()(rgb).any()


@pytest.mark.parametrize("seed", range(20))
def test_any_mix_of_settings_gives_a_map(seed):
    rng = np.random.default_rng(seed)
    settings = {
        name: rng.choice(setting.limits).item() for name, setting in settings_of(ContextAware).items()
    }
    settings["size_px"] = int(rng.integers(16, 60))
    rgb = noise(*rng.integers(1, 80, 2), seed) // 128 * 255
    saliency = ContextAware(**settings)(rgb)
    assert saliency.shape == rgb.shape[:2]
    assert 0 <= saliency.min() <= saliency.max() <= 1
