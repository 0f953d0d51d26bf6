"""Exact CC, AUC and shuffled AUC against the union of a frame's targets (Duthon et al. 2016)."""

import math

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Map, read_only
from saliency_ros.evaluation.position import AnnotationPosition
from saliency_ros.imaging.kernel import kernel

REFERENCE_METRICS = ("cc", "auc", "sauc")
_MAX_BUCKETS = 1 << 17


class Reference:
    """The targets of one frame, and how much each other pixel weighs as a negative of the shuffled AUC."""

    def __init__(self, targets: NDArray[np.uint16], position: AnnotationPosition | None) -> None:
        mask = targets > 0
        self._targets = np.flatnonzero(mask)
        weights = (
            position.of_other_frames(mask.view(np.uint8)) if position else np.zeros(mask.shape, np.float32)
        )
        self._weights = weights.reshape(-1)
        self._total_weight = float(weights.sum(dtype=np.float64))

    def measure(self, saliency: Map) -> list[float]:
        """Return `REFERENCE_METRICS`, which are NaN where the frame lacks targets or negatives."""
        values = read_only(saliency).reshape(-1)
        positives, negatives = len(self._targets), len(values) - len(self._targets)
        if not positives or not negatives:
            return [math.nan] * 3
        on_targets = values.take(self._targets)
        mean, variance = _moments(values)
        if variance == 0:
            return [0.0, 0.5, 0.5 if self._total_weight else math.nan]
        on_targets.sort()
        wins, weighted_wins = _count_wins(values, self._weights, on_targets)
        # The count takes in the targets too, which win half of their contests with each other.
        auc = (wins - positives**2 / 2) / (positives * negatives)
        sauc = weighted_wins / (positives * self._total_weight) if self._total_weight else math.nan
        cc = (float(on_targets.mean(dtype=np.float64)) - mean) * math.sqrt(positives / negatives / variance)
        return [cc, auc, sauc]


@kernel
def _moments(values: Floats) -> tuple[float, float]:
    """Mean and variance, summed about the first sample so that a constant map gives exactly 0."""
    first, total, squares = np.float64(values[0]), 0.0, 0.0
    for at in range(len(values)):
        deviation = values[at] - first
        total += deviation
        squares += deviation * deviation
    mean = total / len(values)
    return first + mean, squares / len(values) - mean * mean


@kernel
def _count_wins(values: Floats, weights: Floats, ascending: Floats) -> tuple[float, float]:
    """Sum, plainly and weighted, how many of `ascending` exceed each value, with ties counting half.

    A table over equal parts of [0, 1] says where to look, which mostly leaves two comparisons and no search.
    """
    distinct = np.full(len(ascending) + 2, np.float32(2))
    at_least = np.zeros(len(ascending) + 2, np.uint32)  # how many are at or above each distinct value
    count = 0
    for at in range(len(ascending)):
        distinct[count], at_least[count] = ascending[at], len(ascending) - at
        count += at == 0 or ascending[at] != ascending[at - 1]  # else the next overwrites it
    distinct[count], at_least[count] = 2, 0

    buckets = min(4 * count, _MAX_BUCKETS)
    scale = np.float32(buckets)
    starts = np.zeros(buckets + 2, np.uint32)
    for at in range(count):
        starts[np.int32(distinct[at] * scale) + 1] += 1
    for at in range(buckets + 1):
        starts[at + 1] += starts[at]

    one, doubled, weighted = np.uint32(1), 0, 0.0
    for at in range(len(values)):
        value = values[at]
        bucket = np.uint32(np.int32(value * scale))
        low, high = np.uint64(starts[bucket]), np.uint64(starts[bucket + one])
        while high - low > np.uint64(2):
            middle = (low + high) >> one
            is_above = distinct[middle] < value
            low, high = middle + one if is_above else low, high if is_above else middle
        place = low + np.uint64(distinct[low] < value) + np.uint64(distinct[low + one] < value)
        twice = np.int64(at_least[place]) + np.int64(at_least[place + np.uint64(distinct[place] == value)])
        doubled += int(twice)
        weighted += np.float64(weights[at]) * twice
    return doubled / 2, weighted / 2
