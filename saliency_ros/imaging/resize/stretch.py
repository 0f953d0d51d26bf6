"""The last step of most models: from a small map to one of the frame's size and of full range."""

import numpy as np

from saliency_ros.arrays import Floats, Map
from saliency_ros.imaging.blocks import Blocks, Separable, apply_horizontal, vertical_tile
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, filled, lane_max, lane_min, maximum, minimum, store

_ROUNDING = 1e-5  # a range below this share of the values, or of 1, is noise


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
