"""The sRGB transfer curve."""

import numpy as np

from saliency_ros.imaging.banded import Doubles


def linear_light() -> Doubles:
    """Return the light, from 0 to 1, of each 8-bit sRGB code."""
    coded = np.arange(256) / 255
    return np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
