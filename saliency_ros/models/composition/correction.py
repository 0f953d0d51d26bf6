"""White balance and exposure, corrected in front of a model."""

import math

import cv2
import numpy as np

from saliency_ros.arrays import Map, Rgb
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.composition.wrapper import Wrapper

_SAMPLES = 10_000
_MAX_COLOUR_GAIN = 2.0
_MIN_SPAN = 32.0  # levels; stretching fewer would show the model only noise
_MAX_GAMMA = 2.5


class Corrected(Wrapper):
    """Shows the model a corrected picture. Each frame is judged alone, so nothing is remembered."""

    def __init__(self, model: Model, *, white_balance: bool, exposure: bool) -> None:
        self.parts, self._white_balance, self._exposure = (model,), white_balance, exposure

    def compute(self, image: CameraImage) -> Map:
        corrected = correct(image.rgb, white_balance=self._white_balance, exposure=self._exposure)
        return self.parts[0](corrected, stamp_ns=image.stamp_ns, camera=image.camera)


def correct(rgb: Rgb, *, white_balance: bool, exposure: bool) -> Rgb:
    """Return the picture under the grey-world assumption, then with its levels stretched and centred."""
    step = max(math.isqrt(rgb.shape[0] * rgb.shape[1] // _SAMPLES), 1)
    samples = rgb[::step, ::step].reshape(-1, 3).T.astype(np.float64, order="C")
    gains = np.ones(3)
    if white_balance:
        means = samples.mean(axis=1) + 1
        gains = np.clip(means.mean() / means, 1 / _MAX_COLOUR_GAIN, _MAX_COLOUR_GAIN)
    table = np.arange(256)[:, None] * gains
    if exposure:
        levels = (samples * gains[:, None]).mean(axis=0)
        black, white = np.quantile(levels, [0.005, 0.995])
        span = max(white - black, _MIN_SPAN)
        mean = np.clip((levels.mean() - black) / span, 0.01, 0.99)
        gamma = np.clip(math.log(0.5) / math.log(mean), 1 / _MAX_GAMMA, _MAX_GAMMA)
        table = 255 * np.clip((table - black) / span, 0, 1) ** gamma
    return np.asarray(cv2.LUT(rgb, np.rint(np.minimum(table, 255)).astype(np.uint8)[None]), np.uint8)
