import cv2
import numpy as np
import pytest
from support.inputs import noise, read_rgb, small_frame
from support.references import correlation, peak_of, reference_correlations

from saliency_ros.models.aws import Aws

FULL_SIZE = {"reduction": 1, "stride": 1}


def published_correlation(model, real_data, name):
    folder = real_data / "reference" / "published" / "aws"
    theirs = cv2.imread(str(folder / f"{name}_map.png"), cv2.IMREAD_UNCHANGED)
    return correlation(model(read_rgb(folder / f"{name}.jpg")), theirs)


@pytest.mark.parametrize("name", ["andaina", "lena"])
def test_correlates_with_the_authors_maps(real_data, name):
    assert published_correlation(Aws(), real_data, name) >= 0.97


# What a plain implementation of the same recipe, at full size and in double precision, scores on those maps.
@pytest.mark.parametrize(
    ("changes", "andaina", "lena"),
    [
        ({}, 0.990, 0.993),
        ({"bandwidth": 0.55}, 0.983, 0.991),
        ({"blur": 0.021}, 0.983, 0.980),
        ({"border": 0}, 0.984, 0.988),
        ({"colour_weight": 1}, 0.977, 0.989),
    ],
)
def test_check_values_at_full_size(real_data, changes, andaina, lena):
    model = Aws(**FULL_SIZE, **changes)
    assert published_correlation(model, real_data, "andaina") == pytest.approx(andaina, abs=1.5e-3)
    assert published_correlation(model, real_data, "lena") == pytest.approx(lena, abs=1.5e-3)


@pytest.mark.parametrize(("settings", "mean", "lowest"), [({}, 0.995, 0.99), (FULL_SIZE, 0.9999, 0.9998)])
def test_correlates_with_the_plain_recipe_on_kitti(real_data, kitti, settings, mean, lowest):
    scores = reference_correlations(Aws(**settings), "aws_reconstruction", real_data, kitti)
    assert np.mean(scores) >= mean
    assert min(scores) >= lowest


@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 0), (200, 40, 40)])
def test_finds_a_square_on_a_plain_ground(colour):
    rgb = np.full((300, 500, 3), 90, np.uint8)
    rgb[100:120, 320:340] = colour
    saliency = Aws()(rgb)
    assert peak_of(saliency) == pytest.approx((110, 330), abs=10)
    assert (saliency.min(), saliency.max()) == (0, 1)


def test_finds_the_odd_bar_among_many():
    rgb = np.full((240, 400, 3), 60, np.uint8)
    for y, x in np.ndindex(6, 10):
        half_height, half_width = (2, 12) if (y, x) == (2, 6) else (12, 2)
        cell = rgb[40 * y : 40 * y + 40, 40 * x : 40 * x + 40]
        cell[20 - half_height : 20 + half_height, 20 - half_width : 20 + half_width] = 220
    assert peak_of(Aws()(rgb)) == pytest.approx((100, 260), abs=12)


@pytest.mark.parametrize("seed", range(3))
def test_whitening_undoes_contrast_negation_and_the_order_of_colours(seed):
    rgb = small_frame(seed)[0] // 2 + noise(*small_frame(seed)[0].shape[:2], seed) // 64
    rgb = np.minimum(rgb, 127)
    model = Aws(**FULL_SIZE)
    for changed in (2 * rgb, 255 - rgb, rgb[..., ::-1]):
        assert np.allclose(model(changed), model(rgb), atol=0.01)


def test_follows_a_mirrored_or_transposed_picture():
    rgb = small_frame(0)[0]
    saliency = Aws()(rgb)
    assert correlation(Aws()(rgb[:, ::-1])[:, ::-1], saliency) > 0.99
    assert correlation(Aws()(rgb.transpose(1, 0, 2)).T, saliency) > 0.99


def test_grey_picture_has_no_colour_maps():
    grey = small_frame(0)[0][..., [1, 1, 1]]
    assert np.array_equal(Aws()(grey), Aws(colour_weight=0)(grey))


def test_the_rim_leaves_the_middle_of_a_strip():
    assert Aws()(noise(20, 2000)).max() == 1
