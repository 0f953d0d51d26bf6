"""Cubic resampling as MATLAB does it, and the enlargement of a small map to a full-range one."""

import numpy as np

from saliency_ros.arrays import Floats, Map
from saliency_ros.imaging.banded import Band, centres, mirrored
from saliency_ros.imaging.blocks import Blocks, Separable, apply_horizontal, vertical_tile
from saliency_ros.imaging.kernel import kernel
from saliency_ros.imaging.lanes import LANES, REGISTERS, filled, lane_max, lane_min, maximum, minimum, store

_ROUNDING = 1e-5  # a range below this share of the values, or of 1, is noise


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


def enlarge_and_stretch(small: Floats, enlargement: Separable) -> Map:
    """Enlarge a map and stretch the result, overshoot included, to exactly [0, 1]. A flat map gives zeros."""
    vertical, horizontal = enlargement
    # Whole blocks: the spare lanes repeat the last column, and so leave the range alone.
    wide = np.empty((len(small), len(horizontal.spans) * LANES), np.float32)
    apply_horizontal(horizontal, small, wide)
    low, high = _vertical_range(vertical, wide)
    if high - low <= _ROUNDING * max(high, 1):
        return np.zeros((vertical.outputs, horizontal.outputs), np.float32)
    out = np.empty((vertical.outputs, horizontal.outputs), np.float32)
    _stretch_vertical(vertical, wide, np.float32(low), np.float32(high), out)
    return out


@kernel
def _vertical_range(matrix: Blocks, source: Floats) -> tuple[float, float]:
    """Return the extremes of A·M. Computing it twice is faster than storing it and reading it back."""
    weights, spans, _ = matrix
    low, high = filled(1e38), filled(-1e38)
    for block in range(len(spans)):
        first, count = spans[block, 0], spans[block, 1]
        for x in range(0, source.shape[1], LANES):
            sums = vertical_tile(weights, block, first, count, source, x)
            for i in range(REGISTERS):
                low, high = minimum(low, sums[i]), maximum(high, sums[i])
    return lane_min(low), lane_max(high)


@kernel
def _stretch_vertical(matrix: Blocks, source: Floats, low: np.float32, high: np.float32, out: Floats) -> None:
    """Set `out` to (A·M − low) / (high − low)."""
    weights, spans, height = matrix
    for block in range(len(spans)):
        first, count = spans[block, 0], spans[block, 1]
        for x in range(0, source.shape[1], LANES):
            sums = vertical_tile(weights, block, first, count, source, x)
            for i in range(REGISTERS):
                stretched = minimum(maximum((sums[i] - low) / (high - low), 0), 1)
                store(out, (min(block * REGISTERS + i, height - 1), x), stretched)
