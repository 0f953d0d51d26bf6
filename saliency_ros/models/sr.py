"""Spectral Residual saliency: what stands out from the smooth trend of the log spectrum."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Map
from saliency_ros.imaging.extremes import largest
from saliency_ros.imaging.resize.bilinear import resize_map
from saliency_ros.imaging.resize.bilinear_bytes import sample_grey
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.settings import setting
from saliency_ros.simd.kernel import strict_kernel


@dataclass(frozen=True, kw_only=True)
class SpectralResidual(Model):
    """Hou and Zhang, "Saliency Detection: A Spectral Residual Approach", CVPR 2007.

    This is the form in OpenCV's saliency module, which Maldonado and Giefer (2021) used. Unlike the paper
    it shrinks to a square without smoothing, takes ln(1 + amplitude), and smooths before it squares.
    We depart from OpenCV in two ways: the arithmetic is in single precision, and a frame whose small
    picture is featureless gives zeros, not a map that is high everywhere.
    """

    size_px: int = setting(64, "Side of the square to which the picture is shrunk.", limits=(8, 512))
    trend_radius: int = setting(1, "Radius of the mean that gives the log spectrum's trend.", limits=(1, 7))
    blur_radius_px: int = setting(2, "Radius of the final Gaussian, in the small picture.", limits=(0, 32))
    blur_sigma_px: float = setting(8.0, "Deviation of that Gaussian.", limits=(0.1, 100))

    def compute(self, image: CameraImage) -> Map:
        rgb = image.rgb
        grey = sample_grey(rgb, (self.size_px, self.size_px))
        pairs = np.empty((*grey.shape, 2), np.float32)
        if not _set_real_parts(grey.reshape(-1), pairs.reshape(-1)):
            return np.zeros(rgb.shape[:2], np.float32)
        # OpenCV's complex transform is faster than its real one with the mirrored half filled in.
        spectrum = np.asarray(cv2.dft(pairs), np.float32)
        _remove_trend(spectrum, self.trend_radius)
        # Mirroring in the trend spoils the conjugate symmetry, so the inverse is complex.
        response = _magnitude(np.asarray(cv2.idft(spectrum), np.float32))
        smooth = np.asarray(cv2.sepFilter2D(response, -1, self._taps, self._taps), np.float32)
        _square_shares(smooth.reshape(-1))
        return resize_map(smooth, (rgb.shape[0], rgb.shape[1]))

    @cached_property
    def _taps(self) -> Floats:
        return np.asarray(cv2.getGaussianKernel(2 * self.blur_radius_px + 1, self.blur_sigma_px), np.float32)


def _remove_trend(spectrum: Floats, radius: int) -> None:
    """Give each frequency the amplitude exp(Λ − mean of Λ around it), with Λ = ln(1 + amplitude)."""
    amplitude = _magnitude(spectrum)
    log_amplitude = np.log(amplitude + 1)
    trend = cv2.blur(log_amplitude, (2 * radius + 1, 2 * radius + 1))
    _set_amplitude(spectrum.reshape(-1), amplitude.reshape(-1), np.exp(log_amplitude - trend).reshape(-1))


@strict_kernel
def _set_real_parts(values: Floats, pairs: Floats) -> bool:
    """Copy values into interleaved complex numbers, and tell whether they vary."""
    first, varies = values[0], False
    for i in range(len(values)):
        pairs[2 * i], pairs[2 * i + 1] = values[i], 0
        varies |= values[i] != first
    return varies


@strict_kernel
def _magnitude(pairs: Floats) -> Floats:
    magnitude = np.empty(pairs.shape[:2], np.float32)
    parts, lengths = pairs.reshape(-1), magnitude.reshape(-1)
    for i in range(len(lengths)):
        lengths[i] = np.sqrt(parts[2 * i] * parts[2 * i] + parts[2 * i + 1] * parts[2 * i + 1])
    return magnitude


@strict_kernel
def _square_shares(values: Floats) -> None:
    """Replace each value by the square of its share of the largest."""
    top = largest(values)
    for i in range(len(values)):
        share = values[i] / top
        values[i] = share * share


@strict_kernel
def _set_amplitude(pairs: Floats, old: Floats, new: Floats) -> None:
    """Rescale interleaved complex numbers, keeping their phase. That of zero is taken as 0."""
    for i in range(len(old)):
        real, imaginary, length = pairs[2 * i], pairs[2 * i + 1], old[i]
        if length == 0:
            real = length = np.float32(1)
        pairs[2 * i] = real / length * new[i]
        pairs[2 * i + 1] = imaginary / length * new[i]
