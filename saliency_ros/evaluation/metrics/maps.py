"""The measures of one whole map, as Maldonado and Giefer (2021) define them, and its flicker."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map, read_only
from saliency_ros.attention.scores import THRESHOLDS, threshold_name
from saliency_ros.simd.kernel import kernel

PROPORTIONS = tuple(threshold_name("ps", level) for level in THRESHOLDS)
MAP_METRICS = ("energy", "entropy", *PROPORTIONS)

# Taylor's series for exp, highest power first. It is within 1e-8 on [0, 1] and, unlike exp, vectorises.
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(11, -1, -1))


def measure_map(saliency: Map, *, rounds_gradients: bool) -> list[float]:
    """Return `MAP_METRICS`."""
    saliency = read_only(saliency)
    values = saliency.reshape(-1)
    return [
        _gradient_sum(saliency, _mirrored(saliency.shape[0]), _mirrored(saliency.shape[1]), rounds_gradients)
        / values.size,
        _softmax_entropy(values),
        *(_count_from(values, np.float32(level)) / values.size for level in THRESHOLDS),
    ]


def mean_absolute_error(saliency: Map, targets: NDArray[np.uint16]) -> float:
    """Return the mean distance from the mask in which `targets` is not 0 (eq. 4)."""
    return _absolute_error(read_only(saliency).reshape(-1), targets.reshape(-1)) / saliency.size


@lru_cache(maxsize=16)
def _mirrored(length: int) -> NDArray[np.int64]:
    """Return the indices from -2 to length + 1, mirrored without repeating the edge."""
    return np.pad(np.arange(length), 2, mode="reflect")


def flicker(previous: Map, saliency: Map) -> float:
    """Return the mean change of a pixel from one frame to the next, unless the size has changed."""
    if previous.shape != saliency.shape:
        return math.nan
    return _distance(read_only(previous).reshape(-1), read_only(saliency).reshape(-1)) / saliency.size


@kernel
def _distance(one: Map, other: Map) -> float:
    total = 0.0
    for at in range(len(one)):
        total += abs(one[at] - other[at])
    return total


@kernel
def _count_from(values: Map, level: np.float32) -> int:
    count = np.int32(0)
    for at in range(len(values)):
        count = np.int32(count + (values[at] >= level))
    return int(count)


@kernel
def _gradient_sum(saliency: Map, rows: NDArray[np.int64], columns: NDArray[np.int64], rounded: bool) -> float:
    """Sum |dS/dx| + |dS/dy| (eq. 1), with derivative -1 -2 0 2 1 and smoothing 1 4 6 4 1, columns first."""
    two, four, six = np.float32(2), np.float32(4), np.float32(6)
    smooth, slope = np.empty(len(columns), np.float32), np.empty(len(columns), np.float32)
    inner_smooth, inner_slope = smooth[2:], slope[2:]
    total = 0.0
    for row in range(len(saliency)):
        a, b, c = saliency[rows[row]], saliency[rows[row + 1]], saliency[row]
        d, e = saliency[rows[row + 3]], saliency[rows[row + 4]]
        for x in range(len(c)):
            inner_smooth[x] = a[x] + e[x] + four * (b[x] + d[x]) + six * c[x]
            inner_slope[x] = e[x] - a[x] + two * (d[x] - b[x])
        for x in (0, 1, -2, -1):
            smooth[x], slope[x] = inner_smooth[columns[x]], inner_slope[columns[x]]
        for x in range(len(smooth) - 4):
            across = abs(smooth[x + 4] - smooth[x] + two * (smooth[x + 3] - smooth[x + 1]))
            down = abs(slope[x] + slope[x + 4] + four * (slope[x + 1] + slope[x + 3]) + six * slope[x + 2])
            total += np.rint(across) + np.rint(down) if rounded else across + down
    return total


@kernel
def _softmax_entropy(values: Map) -> float:
    """With p = exp(S) / Z, the entropy -sum(p ln p) is ln Z - sum(S exp(S)) / Z (eqs. 2 and 3)."""
    partition = weighted = 0.0
    for at in range(len(values)):
        value, exponential = np.float64(values[at]), 0.0
        for coefficient in _EXP_SERIES:
            exponential = exponential * value + coefficient
        partition += exponential
        weighted += value * exponential
    return math.log(partition) - weighted / partition


@kernel
def _absolute_error(values: Map, targets: NDArray[np.uint16]) -> float:
    total = 0.0
    for at in range(len(values)):
        total += abs(np.float64(values[at]) - (targets[at] != 0))
    return total
