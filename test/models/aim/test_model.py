import cv2
import numpy as np
import pytest
from support.inputs import noise, small_frame
from support.references import correlation, peak_of, read_frame

from saliency_ros.models.aim import Aim
from saliency_ros.models.aim.self_information import add_self_information, information_by_count

INTERIOR = np.s_[30:-30, 30:-30]


def literal_information(values, bins=1000):
    index = np.floor((bins - 1) * (values - values.min()) / np.ptp(values) + 0.5).astype(int)
    return -np.log(np.bincount(index.ravel())[index] / index.size + 1e-6)


def literal_aim(rgb, *, smoothed):
    """The authors' steps with the cosine filters, at full size and in double precision."""
    red, green, blue = rgb.transpose(2, 0, 1) / 255
    cosines = np.cos(np.pi * np.outer(np.arange(5), np.arange(21) + 0.5) / 21)
    filters = [(red + green + blue, u, v) for u in range(5) for v in range(5) if u**2 + v**2 <= 18]
    filters += [(red - blue, 0, 0), (red - blue, 1, 0), (red - blue, 0, 1), (2 * green - red - blue, 0, 0)]
    information = sum(
        literal_information(cv2.sepFilter2D(plane, -1, cosines[u], cosines[v])[10:-10, 10:-10])
        for plane, u, v in filters
    )
    if smoothed:
        taps = np.exp(-((np.arange(-14, 16) - 0.5) ** 2) / 128)
        information = cv2.sepFilter2D(
            information, -1, taps, taps, anchor=(14, 14), borderType=cv2.BORDER_CONSTANT
        )
    return np.pad((information - information.min()) / np.ptp(information), 10)


# The references are from the authors' program, with its learnt basis and its smoothing on.
@pytest.mark.parametrize("settings", [{}, {"working_radius_px": 10}])
def test_correlates_with_the_reference_maps(real_data, kitti, settings):
    pairs = [
        (Aim(**settings)(read_frame(kitti, path.stem)), cv2.imread(str(path), 0))
        for path in sorted((real_data / "reference" / "maps" / "aim").glob("*.png"))
    ]
    assert len(pairs) == 10
    inside = [correlation(ours[INTERIOR], theirs[INTERIOR]) for ours, theirs in pairs]
    assert np.mean(inside) >= 0.985
    assert min(inside) >= 0.975
    assert min(correlation(*pair) for pair in pairs) >= 0.99


@pytest.mark.parametrize(("blur_sigma_px", "tolerance"), [(8, 1e-4), (0, 1e-3)])
def test_full_size_gives_the_literal_steps(blur_sigma_px, tolerance):
    rgb = cv2.resize(noise(9, 14), (211, 130)) // 2 + noise(130, 211) // 4
    saliency = Aim(working_radius_px=10, blur_sigma_px=blur_sigma_px)(rgb)
    # A response on the edge between two bins may round to either.
    assert np.abs(saliency - literal_aim(rgb, smoothed=blur_sigma_px)).mean() < tolerance


@pytest.mark.parametrize("length", [2, 3, 15, 16, 17, 1001])
@pytest.mark.parametrize("bins", [2, 1000])
def test_information_is_that_of_the_histogram(length, bins):
    values = np.random.default_rng(length).normal(size=length).astype(np.float32)
    sums = np.ones(length, np.float32)
    add_self_information(values, bins, information_by_count(length), sums)
    assert np.allclose(sums, 1 + literal_information(values.astype(float), bins), atol=1e-5)


def test_rounding_noise_adds_no_information():
    values = np.random.default_rng(0).normal(700, 5e-5, 500).astype(np.float32)
    sums = np.zeros(500, np.float32)
    add_self_information(values, 1000, information_by_count(500), sums)
    assert not sums.any()


@pytest.mark.parametrize("seed", range(4))
def test_finds_a_rare_colour_in_a_texture(seed):
    top, left = np.random.default_rng(seed).integers(40, (140, 240))
    rgb = noise(200, 300) // 4 + 100
    rgb[top : top + 20, left : left + 20] = (220, 40, 40)
    saliency = Aim()(rgb)
    assert peak_of(saliency) == pytest.approx((top + 10, left + 10), abs=15)


def test_rim_where_no_patch_fits_is_zero():
    saliency = Aim()(noise(123, 217))
    assert np.array_equal(saliency, np.pad(saliency[10:-10, 10:-10], 10))
    assert saliency[10:-10, 100].all()
    assert saliency[60, 10:-10].all()


def test_strip_thinner_than_a_patch_is_still_searched():
    rgb = np.full((6, 400, 3), 90, np.uint8)
    rgb[:, 250:260] = 200
    assert Aim()(rgb).max(axis=0).argmax() == pytest.approx(255, abs=10)


@pytest.mark.parametrize(
    "settings", [{"patch_radius_px": 20}, {"working_radius_px": 4}, {"bins": 16}, {"blur_sigma_px": 0}]
)
def test_each_setting_changes_the_map(settings):
    rgb = small_frame(0)[0]
    assert np.abs(Aim(**settings)(rgb) - Aim()(rgb)).max() > 0.01
