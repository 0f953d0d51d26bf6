import cv2
import numpy as np
import pytest
from support.references import peak_of, read_frame

from saliency_ros.models.sr import SpectralResidual
from saliency_ros.settings import settings_of

LIMITS = [
    (name, limit)
    for name, known in settings_of(SpectralResidual).items()
    for limit in known.limits
    if limit != known.default
]


@pytest.fixture(scope="module")
def rgb():
    coarse = np.random.default_rng(0).integers(0, 256, (30, 50, 3), np.uint8)
    return cv2.resize(coarse, (211, 135), interpolation=cv2.INTER_CUBIC)


def plain_map(rgb, size_px=64, trend_radius=1, blur_radius_px=2, blur_sigma_px=8.0):
    """The model step by step, in double precision."""
    grey = ((rgb @ np.array([9798, 19235, 3735]) + 16384) // 32768).astype(np.uint8)
    spectrum = np.fft.fft2(cv2.resize(grey, (size_px, size_px), interpolation=cv2.INTER_LINEAR_EXACT))
    log_amplitude = np.log1p(np.abs(spectrum))
    residual = log_amplitude - cv2.blur(log_amplitude, (2 * trend_radius + 1,) * 2)
    response = np.abs(np.fft.ifft2(np.exp(residual + 1j * np.angle(spectrum))))
    small = cv2.GaussianBlur(response, (2 * blur_radius_px + 1,) * 2, blur_sigma_px) ** 2
    return cv2.resize(small / small.max(), rgb.shape[1::-1])


def test_equals_the_plain_steps(rgb):
    np.testing.assert_allclose(SpectralResidual()(rgb), plain_map(rgb), atol=1e-3)


@pytest.mark.parametrize(("name", "value"), [*LIMITS, ("size_px", 37)])
def test_each_setting_has_its_effect(rgb, name, value):
    saliency = SpectralResidual(**{name: value})(rgb)
    np.testing.assert_allclose(saliency, plain_map(rgb, **{name: value}), atol=2e-3)
    assert not np.allclose(saliency, SpectralResidual()(rgb), atol=1e-3)


def test_empty_frequencies_have_phase_zero():
    stripes = np.zeros((64, 64, 3), np.uint8)
    stripes[:, ::2] = 200
    np.testing.assert_allclose(SpectralResidual()(stripes), plain_map(stripes), atol=1e-4)


def test_detail_between_the_samples_leaves_the_map_empty():
    rgb = np.full((640, 640, 3), 90, np.uint8)
    rgb[0, 0] = 255
    assert not SpectralResidual()(rgb).any()


# The values below were measured on the maps of OpenCV 4.0.1.
@pytest.mark.parametrize(
    ("frame", "mean", "peak", "position"),
    [("000000_10", 0.1197, 0.992, (196, 1232)), ("000104_10", 0.0340, 0.999, (20, 553))],
)
def test_check_values(kitti, frame, mean, peak, position):
    saliency = SpectralResidual()(read_frame(kitti, frame))
    assert (saliency.mean() - saliency.min()) / np.ptp(saliency) == pytest.approx(mean, abs=1e-4)
    assert saliency.max() == pytest.approx(peak, abs=1e-3)
    assert peak_of(saliency) == position


@pytest.mark.parametrize(
    ("frame", "mae"), [("000104_10", 0.0505), ("000036_10", 0.0662), ("000070_10", 0.0733)]
)
def test_error_against_traffic_participants(kitti, frame, mae):
    classes = cv2.imread(str(kitti / "training" / "instance" / f"{frame}.png"), cv2.IMREAD_UNCHANGED) >> 8
    error = SpectralResidual()(read_frame(kitti, frame)) - ((classes >= 24) & (classes <= 33))
    assert np.abs(error).mean() == pytest.approx(mae, abs=1e-4)
