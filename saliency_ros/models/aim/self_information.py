"""How rare each value is among the values of its plane: −ln p, with p from a histogram."""

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats
from saliency_ros.simd.kernel import kernel, strict_kernel
from saliency_ros.simd.lanes import LANES, filled, lane_max, lane_min, load, maximum, minimum

_LEAST_PROBABILITY = 1e-6
_ROUNDING = 1e-3  # of a grey level: a narrower range is noise
_HISTOGRAMS = 4  # filled in turn: consecutive increments of the same counter would wait for each other


def information_by_count(total: int) -> Floats:
    """Return −ln(p + 10⁻⁶) for a bin that holds 0, 1, ... `total` of `total` values."""
    information: Floats = -np.log(np.linspace(0, 1, total + 1, dtype=np.float32) + _LEAST_PROBABILITY)
    return information


@kernel
def add_self_information(values: Floats, bin_count: int, by_count: Floats, sums: Floats) -> None:
    """Add each value's information to its sum. A plane that is constant adds nothing.

    The centres of the first and the last bin are the least and the greatest value.
    """
    low, high = _extremes(values)
    if high - low <= _ROUNDING:
        return
    bins = np.empty(len(values), np.uint16)
    _assign_bins(values, np.float32(low), np.float32((bin_count - 1) / (high - low)), bins)
    information = np.empty(bin_count, np.float32)
    _bin_information(bins, by_count, information)
    for i in range(len(values)):
        sums[i] += information[bins[i]]


@kernel
def _extremes(values: Floats) -> tuple[float, float]:
    whole = len(values) - len(values) % LANES
    lows = highs = filled(values[0])
    for i in range(0, whole, LANES):
        lanes = load(values, (i,))
        lows, highs = minimum(lows, lanes), maximum(highs, lanes)
    for i in range(whole, len(values)):
        lows, highs = minimum(lows, values[i]), maximum(highs, values[i])
    return lane_min(lows), lane_max(highs)


@strict_kernel
def _assign_bins(values: Floats, low: np.float32, scale: np.float32, bins: NDArray[np.uint16]) -> None:
    """In this order, rounding cannot carry a value out of the first or the last bin."""
    for i in range(len(values)):
        bins[i] = np.int32((values[i] - low) * scale + np.float32(0.5))


@kernel
def _bin_information(bins: NDArray[np.uint16], by_count: Floats, information: Floats) -> None:
    """Count the values in each bin, and look up its information."""
    counts = np.zeros(len(information) * _HISTOGRAMS, np.uint32)
    groups = len(bins) // _HISTOGRAMS
    for group in range(groups):
        for histogram in range(_HISTOGRAMS):
            counts[np.int64(bins[group * _HISTOGRAMS + histogram]) * _HISTOGRAMS + histogram] += 1
    for i in range(groups * _HISTOGRAMS, len(bins)):
        counts[np.int64(bins[i]) * _HISTOGRAMS] += 1
    for index in range(len(information)):
        count = 0
        for histogram in range(_HISTOGRAMS):
            count += counts[index * _HISTOGRAMS + histogram]
        information[index] = by_count[count]
