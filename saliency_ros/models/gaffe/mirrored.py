"""Filters along an axis that is mirrored at its ends, edge samples included."""

import math

import numpy as np

from saliency_ros.imaging.banded import Band, Doubles, centres, mirrored, neighbours

_GAUSSIAN_REACH = 3.5  # in deviations


def mirrored_filter(taps: Doubles, length: int) -> Band:
    """Return a centred filter with an odd number of taps."""
    sources = neighbours(length, len(taps) // 2)
    return Band(mirrored(sources, length), np.broadcast_to(taps, sources.shape))


def mirrored_gaussian(sigma: float, inputs: int, outputs: int) -> Band:
    """Return a blur, sampled at the centres of `outputs` equal cells. A `sigma` of 0 does not blur."""
    middles = centres(inputs, outputs)[:, None]
    radius = math.ceil(_GAUSSIAN_REACH * sigma)
    sources = np.rint(middles).astype(np.intp) + np.arange(-radius, radius + 1)
    squares = (sources - middles) ** 2
    weights = np.exp((squares.min(axis=1, keepdims=True) - squares) / (2 * sigma**2 or 1))
    return Band(mirrored(sources, inputs), weights / weights.sum(axis=1, keepdims=True))
