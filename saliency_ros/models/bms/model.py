"""The settings and the steps of `bms`."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.imaging.banded import Band, neighbours
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.decorrelate import principal_channels, stretch_to_bytes
from saliency_ros.imaging.gaussian import bell_taps
from saliency_ros.imaging.resize.area import resize_area
from saliency_ros.imaging.resize.bilinear_bytes import resize_bytes
from saliency_ros.imaging.resize.resample import to_byte
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.bms.bit_planes import sum_dilated_maps
from saliency_ros.models.bms.lab import lab_planes
from saliency_ros.models.bms.surrounded import Levels, escape_levels
from saliency_ros.settings import setting
from saliency_ros.simd.kernel import strict_kernel


@dataclass(frozen=True, kw_only=True)
class BooleanMap(Model):
    """Zhang and Sclaroff, "Exploiting Surroundedness for Saliency Detection", IEEE TPAMI 38(5), 2016.

    The defaults are the authors' for predicting fixations. The finish is in 8 bits with the Gaussian of
    older OpenCV releases, and the map is divided by its maximum, as in Maldonado and Giefer (2021).
    Where the authors flood each Boolean map in turn, we treat all thresholds at once, with the same result.
    A frame under three working pixels high or wide has nothing surrounded, and gives zeros.
    """

    size_px: int = setting(400, "Longer side of the working picture.", limits=(16, 2048))
    threshold_step: int = setting(8, "Distance between thresholds, in channels of 0 to 255.", limits=(1, 128))
    dilation_radius_px: int = setting(3, "Working pixels by which surrounded regions grow.", limits=(0, 32))
    spread_radius_px: int = setting(4, "Working pixels by which the sum's peaks widen.", limits=(0, 32))
    blur_sigma_px: float = setting(9.0, "Deviation of the final blur, in working pixels.", limits=(0.1, 32))
    swap_red_blue: bool = setting(True, "Exchange red and blue before Lab, as the authors' program does.")

    def compute(self, image: CameraImage) -> Map:
        height, width = image.rgb.shape[:2]
        longer = max(height, width)
        working_shape = (self.size_px * height // longer, self.size_px * width // longer)
        channels = self._channels(resize_area(image.rgb, working_shape)) if min(working_shape) >= 3 else []
        if not channels:
            return np.zeros((height, width), np.float32)
        levels = _threshold_levels(channels, self.threshold_step)
        attention = sum_dilated_maps(escape_levels(levels), levels, self.dilation_radius_px)
        enlarged = resize_bytes(self._smooth(attention), (height, width))
        _, peak, _, _ = cv2.minMaxLoc(enlarged)
        saliency = np.empty((height, width), np.float32)
        _divide(enlarged.reshape(-1), np.float32(max(peak, 1)), saliency.reshape(-1))
        return saliency

    def _channels(self, rgb: Rgb) -> list[NDArray[np.uint8]]:
        channels = principal_channels(lab_planes(rgb, swap_red_blue=self.swap_red_blue))
        return [np.asarray(cv2.medianBlur(channel, 3), np.uint8) for channel in channels]

    def _smooth(self, attention: Floats) -> NDArray[np.uint8]:
        side = 2 * self.spread_radius_px + 1
        spread = cv2.dilate(stretch_to_bytes(attention), np.ones((side, side), np.uint8))
        blurred = _blur(attention.shape, self.blur_sigma_px)(spread.astype(np.float32)[None])
        smooth = np.empty(attention.shape, np.uint8)
        _round(blurred.reshape(-1), smooth.reshape(-1))
        return smooth


@lru_cache(maxsize=16)
def _blur(shape: Shape, sigma: float) -> Separable:
    return Separable.of(*(_gaussian(length, sigma) for length in shape))


def _gaussian(length: int, sigma: float) -> Band:
    """Return older OpenCV's taps: whole 256ths, whatever their sum. Single precision adds them exactly."""
    radius = round(2 * sigma)
    taps = bell_taps(sigma, radius)
    sources = np.pad(np.arange(length), radius, mode="reflect")[neighbours(length, radius) + radius]
    return Band(sources, np.broadcast_to(np.rint(256 * taps / taps.sum()) / 256, sources.shape))


def _threshold_levels(channels: list[NDArray[np.uint8]], step: int) -> Levels:
    """Return two pictures for each channel, side by side. Their sets {level > k} are the Boolean maps."""
    height, width = channels[0].shape
    levels = np.empty((height, 2 * len(channels), width), np.uint8)
    under = np.empty((height, width), np.uint8)
    for index, channel in enumerate(channels):
        least, greatest, _, _ = cv2.minMaxLoc(channel)
        _count_thresholds_under(channel.reshape(-1), np.float32(least), np.float32(step), under.reshape(-1))
        levels[:, 2 * index] = under
        levels[:, 2 * index + 1] = math.ceil((greatest - least) / step) - under
    return levels


@strict_kernel
def _count_thresholds_under(
    values: NDArray[np.uint8], least: np.float32, step: np.float32, counts: NDArray[np.uint8]
) -> None:
    """The thresholds are least + k · step for k = 0, 1, 2, ..."""
    for i in range(len(values)):
        counts[i] = np.int32(np.ceil((np.float32(values[i]) - least) / step))


@strict_kernel
def _round(values: Floats, rounded: NDArray[np.uint8]) -> None:
    for i in range(len(values)):
        rounded[i] = to_byte(values[i])


@strict_kernel
def _divide(values: NDArray[np.uint8], divisor: np.float32, quotients: Floats) -> None:
    """Divide exactly. Multiplying by a reciprocal could put the many pixels at 1/4 or 1/2 just below."""
    for i in range(len(values)):
        quotients[i] = np.float32(values[i]) / divisor
