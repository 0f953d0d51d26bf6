import cv2
import numpy as np
import pytest
from support.inputs import noise
from support.references import peak_of, reference_correlations

from saliency_ros.models.vocus import Vocus

FUSIONS = ["mean", "uniqueness"]


@pytest.mark.parametrize(
    ("name", "settings", "mean", "lowest"),
    [
        ("vocus", {}, 0.998, 0.995),
        ("vocus", {"spacing": 0}, 0.9999, 0.9999),
        ("vocus_unique", {"fusion": "uniqueness"}, 0.99, 0.97),
        ("vocus_unique", {"fusion": "uniqueness", "spacing": 0}, 0.9995, 0.999),
    ],
)
def test_correlates_with_the_reference_maps(real_data, kitti, name, settings, mean, lowest):
    correlations = reference_correlations(Vocus(**settings), name, real_data, kitti)
    assert correlations.mean() >= mean
    assert correlations.min() >= lowest


def blur(planes, sigma):
    taps = round(8 * sigma + 1) | 1
    return cv2.GaussianBlur(planes, (taps, taps), sigma, borderType=cv2.BORDER_REPLICATE)


def plain_vocus(rgb, centre, surround):
    height, width, _ = rgb.shape
    mixing = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [-0.5, -0.5, 1]])
    first, gap, total = blur(rgb / 255 @ mixing.T, centre), np.sqrt(surround**2 - centre**2), 0
    for _ in range(min(5, int(np.log2(min(height, width))) + 1)):
        second = blur(first, centre)
        contrast = np.abs(first - blur(first, gap)) + np.abs(second - blur(second, gap * np.sqrt(2)))
        total += cv2.resize(contrast.sum(axis=2), (width, height), interpolation=cv2.INTER_CUBIC)
        rows, columns = (np.arange(side // 2) * side // max(side // 2, 1) for side in first.shape[:2])
        first = blur(second, centre * np.sqrt(2))[rows][:, columns]
    return (total - total.min()) / np.ptp(total)


@pytest.mark.parametrize(("centre", "surround"), [(3, 13), (2, 6), (1, 2)])
@pytest.mark.parametrize("shape", [(75, 131), (9, 40), (50, 3)])
def test_full_size_is_the_plain_definition(shape, centre, surround):
    rgb = noise(*shape)
    model = Vocus(centre_sigma_px=centre, surround_ratio=surround / centre, spacing=0)
    assert np.allclose(model(rgb), plain_vocus(rgb, centre, surround), atol=1e-3)


@pytest.mark.parametrize("fusion", FUSIONS)
@pytest.mark.parametrize("colour", [(255, 255, 255), (0, 0, 0), (200, 30, 40)])
def test_finds_a_square_on_a_plain_ground(fusion, colour):
    rgb = np.full((200, 300, 3), 90, np.uint8)
    rgb[60:80, 200:220] = colour
    saliency = Vocus(fusion=fusion)(rgb)
    assert peak_of(saliency) == pytest.approx((70, 210), abs=6)


def test_uniqueness_favours_the_odd_one_out():
    rgb = np.full((240, 400, 3), 128, np.uint8)
    for y in range(40, 240, 80):
        for x in range(40, 400, 80):
            cv2.circle(rgb, (x, y), 12, (0, 0, 0) if (y, x) == (120, 280) else (255, 255, 255), -1)
    plain, unique = (Vocus(fusion=fusion)(rgb) for fusion in FUSIONS)
    assert unique[120, 120] / unique[120, 280] < 0.7 * plain[120, 120] / plain[120, 280]


def test_uniqueness_ignores_faint_contrast():
    assert not Vocus(fusion="uniqueness")(noise(60, 90) // 32).any()


@pytest.mark.parametrize("shape", [(1, 2), (2, 1), (3, 3), (1, 3000), (2000, 2), (37, 53)])
def test_uniqueness_takes_any_size(shape):
    saliency = Vocus(fusion="uniqueness")(noise(*shape))
    assert saliency.shape == shape
    assert 0 <= saliency.min() <= saliency.max() <= 1
