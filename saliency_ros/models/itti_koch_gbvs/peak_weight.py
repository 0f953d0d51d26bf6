"""The normalisation N of Itti, Koch and Niebur (1998), which favours a map with one outstanding peak."""

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.simd.kernel import kernel

_TOP = 10.0


def sum_by_peaks(maps: Floats, threshold: float, noise: float) -> Floats:
    """Stretch each of a stack of maps to [0, 10], multiply it by (10 − mean peak)², and add them up.

    Peaks below the share `threshold` of the range are ignored. A single peak gives the factor 100, and
    none the factor 1. A map whose range is at most `noise` adds nothing.
    """
    total = np.zeros(maps.shape[1:], np.float32)
    lows, highs = maps.min(axis=(1, 2)).tolist(), maps.max(axis=(1, 2)).tolist()
    for plane, low, high in zip(maps, lows, highs, strict=True):
        if high - low <= noise:
            continue
        scale = _TOP / (high - low)
        count, heights = _peaks(plane, np.float32(low + threshold * (high - low)))
        if count > 1:
            scale *= (_TOP - (heights / count - low) * scale) ** 2
        elif count == 1:
            scale *= _TOP**2
        total += (plane - low) * scale
    return total


@kernel
def _peaks(plane: Floats, floor: np.float32) -> tuple[int, float]:
    """Count and add up the inner samples that are at least as high as `floor` and their 4 neighbours."""
    count, heights = 0, 0.0
    for y in range(1, len(plane) - 1):
        above, row, below = plane[y - 1], plane[y], plane[y + 1]
        for x in range(len(row) - 2):
            value = row[x + 1]
            is_peak = (
                (value >= floor)
                & (value >= row[x])
                & (value >= row[x + 2])
                & (value >= above[x + 1])
                & (value >= below[x + 1])
            )
            count += is_peak
            heights += value * is_peak
    return count, heights
