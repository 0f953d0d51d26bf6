"""The opponent colours of graph-based saliency, after Derrington, Krauskopf and Lennie."""

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.simd.kernel import kernel

# The light of a display's red, green and blue at every fifteenth code, in thousandths.
_KNOTS = (
    (25, 26, 29, 33, 48, 79, 118, 172, 246, 337, 431, 521, 597, 669, 728, 799, 888, 994),
    (8, 9, 12, 17, 35, 69, 112, 172, 249, 345, 441, 532, 611, 678, 739, 805, 890, 999),
    (42, 43, 46, 52, 73, 108, 154, 217, 296, 388, 476, 556, 624, 690, 749, 820, 903, 1001),
)
_CURVES = np.array([np.interp(range(256), range(0, 256, 15), knots) / 1000 for knots in _KNOTS], np.float32)
_MIXING = np.array([(0.30797, 1, 0.19399), (1, -0.58449, -0.41931), (-0.24549, -0.75867, 1)], np.float32)
_ROUNDING = np.float32(1e-3)  # a flat area lies exactly between two codes, and must not flicker between them


def display_light(planes: Floats) -> Floats:
    """Return the light that a display gives off for a red, a green and a blue plane from 0 to 255."""
    light = np.empty_like(planes)
    _look_up(planes.reshape(3, -1), _CURVES, light.reshape(3, -1))
    return light


def opponent_planes(light: Floats) -> Floats:
    """Return the luminance, red–green and blue–yellow planes. This is linear, so it may follow a resize."""
    mixed: Floats = np.einsum("op,pyx->oyx", _MIXING, light)
    return mixed


@kernel
def _look_up(planes: Floats, curves: Floats, out: Floats) -> None:
    """A value p has the code ⌈p⌉ − 1, or 0 if p is 0."""
    for primary in range(3):
        values, curve, light = planes[primary], curves[primary], out[primary]
        for i in range(len(values)):
            light[i] = curve[np.uint8(np.int32(values[i] - _ROUNDING))]
