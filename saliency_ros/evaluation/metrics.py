"""The measures of one whole map, as Maldonado and Giefer (2021) define them, and its flicker."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map, read_only
from saliency_ros.attention.scores import THRESHOLDS, threshold_name
from saliency_ros.imaging.kernel import kernel

PROPORTIONS = tuple(threshold_name("ps", level) for level in THRESHOLDS)
MAP_METRICS = ("energy", "entropy", "mae", *PROPORTIONS)

# Taylor's series for exp, highest power first. It is within 1e-8 on [0, 1] and, unlike exp, vectorises.
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(11, -1, -1))


def measure_map(saliency: Map, targets: NDArray[np.uint16] | None, *, rounds_gradients: bool) -> list[float]:
    """Return `MAP_METRICS`. `targets` is not 0 on the objects; without it there is no MAE."""
    values = read_only(saliency).reshape(-1)
    return [
        energy(saliency, rounded=rounds_gradients),
        _softmax_entropy(values),
        math.nan if targets is None else _absolute_error(values, targets.reshape(-1)) / values.size,
        *(np.count_nonzero(values >= np.float32(level)) / values.size for level in THRESHOLDS),
    ]


def energy(saliency: Map, *, rounded: bool) -> float:
    """Return the mean of |dS/dx| + |dS/dy| under the unscaled 5 x 5 Sobel operator (eq. 1)."""
    padded = np.asarray(cv2.copyMakeBorder(saliency, 2, 2, 2, 2, cv2.BORDER_REFLECT_101), np.float32)
    return _gradient_sum(padded, rounded) / saliency.size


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
def _gradient_sum(padded: Map, rounded: bool) -> float:
    """Derivative -1 -2 0 2 1 along one axis and smoothing 1 4 6 4 1 along the other, columns first."""
    two, four, six = np.float32(2), np.float32(4), np.float32(6)
    smooth = np.empty(padded.shape[1], np.float32)
    slope = np.empty(padded.shape[1], np.float32)
    total = 0.0
    for row in range(padded.shape[0] - 4):
        a, b, c, d, e = padded[row], padded[row + 1], padded[row + 2], padded[row + 3], padded[row + 4]
        for x in range(len(smooth)):
            smooth[x] = a[x] + e[x] + four * (b[x] + d[x]) + six * c[x]
            slope[x] = e[x] - a[x] + two * (d[x] - b[x])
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
