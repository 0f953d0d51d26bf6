"""MATLAB's bicubic resizing by a factor, as a matrix along one axis."""

import math
from fractions import Fraction

import numpy as np

from saliency_ros.imaging.banded import Band, mirrored, selection
from saliency_ros.imaging.resize.interpolation import cubic


def cubic_by_factor(inputs: int, factor: float) -> Band:
    """Return the bicubic reduction by a factor that is a simple fraction, with the length rounded up.

    The samples lie 1 / factor apart whatever the rounding, so the last may reach into the mirror image.
    """
    fraction = Fraction(factor).limit_denominator(100)
    periods = inputs // fraction.denominator + 4  # so long that the far end is out of the kernel's reach
    extension = selection(mirrored(np.arange(periods * fraction.denominator), inputs))
    reduction = cubic(len(extension), periods * fraction.numerator)
    return selection(np.arange(math.ceil(inputs * factor))) @ reduction @ extension
