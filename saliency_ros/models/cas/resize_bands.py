"""More of MATLAB's resizing, as matrices along one axis: bilinear to a size, and bicubic by a factor."""

import math
from fractions import Fraction

import numpy as np

from saliency_ros.imaging.banded import Band, Doubles, centres, mirrored, selection
from saliency_ros.imaging.cubic import cubic


def triangle(inputs: int, outputs: int) -> Band:
    """Return the bilinear kernel with mirrored edges, widened against aliasing when it shrinks."""
    return triangle_at(centres(inputs, outputs), inputs, max(inputs / outputs, 1))


def triangle_at(positions: Doubles, inputs: int, radius: float = 1) -> Band:
    """Return the means around `positions`, under weights that fall to 0 at `radius`."""
    sources = np.floor(positions - radius).astype(np.intp)[:, None] + 1 + np.arange(math.ceil(2 * radius))
    weights = np.maximum(radius - np.abs(positions[:, None] - sources), 0)
    return Band(mirrored(sources, inputs), weights / weights.sum(axis=1, keepdims=True))


def cubic_by(inputs: int, factor: float) -> Band:
    """Return the bicubic reduction by a factor that is a simple fraction, with the length rounded up.

    The samples lie 1 / factor apart whatever the rounding, so the last may reach into the mirror image.
    """
    fraction = Fraction(factor).limit_denominator(100)
    periods = inputs // fraction.denominator + 4  # so long that the far end is out of the kernel's reach
    extension = selection(mirrored(np.arange(periods * fraction.denominator), inputs))
    reduction = cubic(len(extension), periods * fraction.numerator)
    return selection(np.arange(math.ceil(inputs * factor))) @ reduction @ extension
