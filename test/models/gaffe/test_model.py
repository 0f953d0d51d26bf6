import cv2
import numpy as np
import pytest
from support.inputs import noise
from support.references import correlation, read_frame

from saliency_ros.models.gaffe import Gaffe

EVERY_PIXEL = 240


def blur(plane, sigma):
    return cv2.GaussianBlur(plane, (0, 0), sigma, borderType=cv2.BORDER_REFLECT)


def stretch(plane):
    return (plane - plane.min()) / np.ptp(plane)


def literal_gaffe(rgb, pixels_per_degree=60, centred=True):
    """The recipe step by step, at full size and in double precision."""
    grey = (rgb * (0.299, 0.587, 0.114)).sum(axis=2) / 255
    height, width = grey.shape
    y, x = np.arange(height)[:, None] - (height - 1) / 2, np.arange(width) - (width - 1) / 2
    visible = 2.3 * np.log(64) / (0.106 * (np.hypot(y, x) / pixels_per_degree + 2.3))
    level = np.clip(np.log2(0.5 * pixels_per_degree / visible), 0, 5)
    blurs = [grey] + [blur(grey, 0.375 * 2**j) for j in range(1, 6)]
    seen = sum(np.maximum(1 - np.abs(level - j), 0) * blurs[j] for j in range(6))

    radius = 0.8 * pixels_per_degree
    offsets = np.arange(-int(radius), int(radius) + 1)
    distance = np.hypot(offsets[:, None], offsets)
    window = np.where(distance < radius, 1 + np.cos(np.pi * distance / radius), 0)
    mean, mean_square = (
        cv2.filter2D(plane, -1, window / window.sum(), borderType=cv2.BORDER_REFLECT)
        for plane in (seen, seen**2)
    )
    gradient = np.hypot(*np.gradient(np.pad(seen, 1, "symmetric")))[1:-1, 1:-1]
    sigma = pixels_per_degree / 15
    peaks = [
        cv2.dilate(np.abs(blur(plane, sigma) - blur(plane, 2 * sigma)), np.ones(window.shape, np.uint8))
        for plane in (seen, gradient)
    ]
    features = [mean, np.sqrt(np.maximum(mean_square - mean**2, 0)) / (mean + 0.02), *peaks]
    fused = np.average([stretch(feature) for feature in features], axis=0, weights=(1.04, 1.12, 1.23, 1.30))
    return stretch(fused * np.exp(-8 * ((y / height) ** 2 + (x / width) ** 2)) if centred else fused)


def with_texture(*corners):
    rgb = np.full((400, 900, 3), 128, np.uint8)
    for top, left in corners:
        rgb[top : top + 48, left : left + 48] = noise(8, 8).repeat(6, axis=0).repeat(6, axis=1)
    return rgb


@pytest.mark.parametrize("frame", ["000000_10", "000080_10", "000160_10"])
@pytest.mark.parametrize(("centre_sigma", "least"), [(0.25, 0.999), (0, 0.995)])
def test_default_grid_follows_the_recipe(kitti, frame, centre_sigma, least):
    rgb = read_frame(kitti, frame)
    assert (
        correlation(Gaffe(centre_sigma=centre_sigma)(rgb), literal_gaffe(rgb, centred=centre_sigma)) >= least
    )


@pytest.mark.parametrize("centre_sigma", [0.25, 0])
@pytest.mark.parametrize(
    ("shape", "pixels_per_degree"), [((131, 277), 60), ((290, 110), 60), ((90, 161), 12.6), ((41, 3300), 30)]
)
def test_every_pixel_as_a_node_gives_the_recipe(shape, pixels_per_degree, centre_sigma):
    rgb = cv2.resize(noise(9, 14), shape[::-1], interpolation=cv2.INTER_NEAREST) // 2 + noise(*shape) // 4
    model = Gaffe(
        pixels_per_degree=pixels_per_degree, nodes_per_degree=EVERY_PIXEL, centre_sigma=centre_sigma
    )
    assert np.abs(model(rgb) - literal_gaffe(rgb, pixels_per_degree, centre_sigma)).max() < 0.01


@pytest.mark.parametrize("seed", range(4))
def test_lone_texture_beats_a_plain_ground(seed):
    top, left = np.random.default_rng(seed).integers(60, (290, 790))
    saliency = Gaffe(centre_sigma=0)(with_texture((top, left)))
    assert saliency[top + 24, left + 24] > 0.7
    assert saliency[top + 24, (left + 450) % 900] < 0.3


def test_the_more_central_of_two_equal_patches_wins():
    saliency = Gaffe()(with_texture((176, 500), (176, 100)))
    assert saliency[200, 524] > 2 * saliency[200, 124] > 0


def test_mirrored_picture_gives_the_mirrored_map():
    rgb = noise(203, 310)
    assert np.allclose(Gaffe()(rgb[::-1, ::-1]), Gaffe()(rgb)[::-1, ::-1], atol=2e-3)


def test_colours_of_one_luminance_give_zeros():
    rgb = np.full((120, 200, 3), 100, np.uint8)
    rgb[40:80, 60:110] = (115, 91, 107)  # 15 · 299 − 9 · 587 + 7 · 114 = 0
    assert not Gaffe()(rgb).any()
