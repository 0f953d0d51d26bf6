"""Other exposures, colours, lenses and sensors, and night, made from a picture taken by day."""

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb

_VARIED_SHARE = 0.4  # share of the tiles; with more, the small network does worse on ordinary pictures
_NIGHT_SHARE = 0.2  # this and the next: of the varied tiles
_BLURRED_SHARE = 0.25
_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)


class Lighting:
    """Varies square tiles of one size."""

    def __init__(self, random: np.random.Generator, side_px: int) -> None:
        self._random, self._side_px = random, side_px
        self._noise = random.standard_normal((3 * side_px, 3 * side_px, 3), np.float32)

    def vary(self, tile: Rgb) -> Rgb:
        """Return the tile as it is, or as another camera might have seen it."""
        if self._random.random() > _VARIED_SHARE:
            return tile
        hour, curve, exposure, haze, lens, grain, top, left = self._random.random(8).tolist()
        if hour < _NIGHT_SHARE:
            gamma, gain, offset, colour_cast = 1.5 + 1.5 * curve, 0.25 + 0.75 * exposure, 10 * haze**3, 0.2
        else:
            gamma, gain, offset, colour_cast = (
                1.6 ** (2 * curve - 1.2),
                1.5 ** (2 * exposure - 1.2),
                60 * haze**3,
                0.06,
            )
        varied = (
            cv2.GaussianBlur(tile, (3, 3), 0.5 + 0.5 * lens / _BLURRED_SHARE)
            if lens < _BLURRED_SHARE
            else tile
        )
        varied = cv2.transform(cv2.LUT(varied, 255 * _LEVELS**gamma), gain * self._colour_mix(colour_cast))
        y, x = int(2 * self._side_px * top), int(2 * self._side_px * left)
        noise = self._noise[y : y + self._side_px, x : x + self._side_px]
        return np.asarray(cv2.addWeighted(varied, 1, noise, 4 * grain**2, offset, dtype=cv2.CV_8U), np.uint8)

    def _colour_mix(self, colour_cast: float) -> NDArray[np.float64]:
        """Return a matrix that changes saturation and hue, which keeps grey, and then the white balance."""
        saturation = 2 ** (2 * self._random.random() - 1.2)
        hue, balance = self._random.normal(0, 0.12, (3, 3)), self._random.lognormal(0, colour_cast, (3, 1))
        keeps_grey = np.eye(3) * saturation + (1 - saturation) / 3 + hue - hue.sum(axis=1)[:, None] / 3
        return np.asarray(balance * keeps_grey, np.float64)
