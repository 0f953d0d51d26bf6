"""Cubic resampling as MATLAB does it."""

import numpy as np

from saliency_ros.imaging.banded import Band, centres, mirrored


def cubic(inputs: int, outputs: int) -> Band:
    """Return Keys' kernel with a = −0.5 and mirrored edges, widened against aliasing when it shrinks.

    OpenCV's cubic mode has a = −0.75 and never widens.
    """
    widening = max(inputs / outputs, 1)
    middles = centres(inputs, outputs)[:, None]
    sources = np.floor(middles - 2 * widening).astype(np.intp) + 1 + np.arange(int(np.ceil(4 * widening)))
    t = np.minimum(np.abs(middles - sources) / widening, 2)
    weights = np.where(t <= 1, (1.5 * t - 2.5) * t**2 + 1, ((2.5 - 0.5 * t) * t - 4) * t + 2)
    return Band(mirrored(sources, inputs), weights / weights.sum(axis=1, keepdims=True))
