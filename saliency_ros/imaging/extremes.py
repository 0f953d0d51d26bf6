"""The range of a map, and sums of maps that are stretched to it."""

from collections.abc import Sequence

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, filled, lane_max, load, maximum


@kernel
def largest(values: Floats) -> float:
    """Return the largest of a contiguous row of values, or 0 if none is positive."""
    peaks = filled(0)
    for i in range(0, len(values), LANES):
        peaks = maximum(peaks, load(values, (i,)))
    return lane_max(peaks)


def stretched_sum(maps: Sequence[Floats] | Floats, weights: Sequence[float], noise: float = 0) -> Floats:
    """Add up the maps, each stretched to [0, its weight]. One whose range is within `noise` adds nothing."""
    total = np.zeros_like(maps[0])
    for plane, weight in zip(maps, weights, strict=True):
        low, high = plane.min(), plane.max()
        if high - low > noise:
            total += (plane - low) * np.float32(weight / (high - low))
    return total
