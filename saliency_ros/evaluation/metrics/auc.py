"""Exact CC, AUC and shuffled AUC against the union of a frame's targets (Duthon et al. 2016)."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Map, Mask, read_only
from saliency_ros.evaluation.metrics.position import AnnotationPosition
from saliency_ros.simd.kernel import kernel

TARGET_METRICS = ("cc", "auc", "sauc")
_Counts = NDArray[np.uint32]
_PARTS_PER_VALUE, _MIN_PARTS, _MAX_PARTS = 12, 1 << 15, 1 << 20
_STRETCH, _BURST = 2048, 16


class TargetMetrics:
    """The targets of one frame, and how much each other pixel weighs as a negative of the shuffled AUC."""

    def __init__(self, targets: NDArray[np.uint16], position: AnnotationPosition | None) -> None:
        mask = targets > 0
        self._targets, self._is_negative = np.flatnonzero(mask), ~mask.reshape(-1)
        weights = position.of_other_frames(mask) if position else np.zeros(mask.shape, np.float32)
        self._weights = weights.reshape(-1)
        self._total_weight = cv2.sumElems(weights)[0]

    def measure(self, saliency: Map) -> list[float]:
        """Return `TARGET_METRICS`, which are NaN where the frame lacks targets or negatives."""
        values = read_only(saliency).reshape(-1)
        positives, negatives = len(self._targets), len(values) - len(self._targets)
        if not positives or not negatives:
            return [math.nan] * 3
        on_targets = values.take(self._targets)
        mean, variance = _moments(values)
        if variance == 0:
            return [0.0, 0.5, 0.5 if self._total_weight else math.nan]
        on_targets.sort()
        wins, weighted_wins = _count_wins(values, self._is_negative, self._weights, on_targets)
        auc = wins / (positives * negatives)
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
def _count_wins(values: Floats, is_negative: Mask, weights: Floats, ascending: Floats) -> tuple[float, float]:
    """Sum, plainly and weighted, how many of `ascending` exceed each negative, with ties counting half.

    A table over fine parts of [0, 1] has the answer for every part that holds none of `ascending`.
    The other values are set aside, so that the common case has no branch, and are then searched for.
    A map's background is often one value, that of its corner, which is searched for only once.
    """
    table, distinct, at_least, part_stops = _rank_table(ascending)
    void, corner = np.int32(len(table) - 1), values[0]
    scale, one = np.float32(void - 1), np.uint32(1)
    ends = np.searchsorted(ascending, corner), np.searchsorted(ascending, corner, side="right")
    twice_corner = np.uint32(2 * len(ascending) - ends[0] - ends[1])
    twice, unsettled = np.empty(_STRETCH, np.uint32), np.empty(_STRETCH, np.uint32)
    doubled, weighted = 0, 0.0
    for first in range(0, len(values), _STRETCH):
        stretch, stretch_weights = values[first : first + _STRETCH], weights[first:]
        counted = is_negative[first:]
        for at in range(len(stretch)):
            twice[at] = _part_of(stretch[at], scale) if counted[at] & (stretch[at] != corner) else void
        count = np.uint32(0)
        for at in range(len(stretch)):
            entry = table[twice[at]]
            twice[at], unsettled[count] = entry, at
            count = np.uint32(count + (entry & one))
        _search(stretch, unsettled[:count], distinct, at_least, part_stops, twice)
        for at in range(len(stretch)):
            answer = np.uint32(twice[at] + twice_corner * (counted[at] & (stretch[at] == corner)))
            doubled += int(answer)
            weighted += np.float64(stretch_weights[at]) * answer
    return doubled / 2, weighted / 2


@kernel
def _part_of(value: np.float32, scale: np.float32) -> np.int32:
    """Parts are finer near 0, where most of a map lies."""
    return np.int32(np.sqrt(max(value, np.float32(0))) * scale)


@kernel
def _search(
    values: Floats, places: _Counts, distinct: Floats, at_least: _Counts, part_stops: _Counts, twice: _Counts
) -> None:
    """Replace the table's odd entries at `places` in `twice` by the answers.

    All searches halve their range in turn, so that no branch depends on a value and their loads overlap.
    """
    one = np.uint32(1)
    lows, spans = np.empty(len(places), np.uint32), np.empty(len(places), np.uint32)
    open_searches, count = np.empty(len(places) + 1, np.uint32), np.uint32(0)
    for search in range(len(places)):
        low = np.uint32(twice[places[search]] >> one)
        lows[search], spans[search], open_searches[count] = low, part_stops[low] - low, search
        count = np.uint32(count + (spans[search] > one))
    while count:
        remaining, count = count, np.uint32(0)
        for step in range(remaining):
            own = open_searches[step]
            half = np.uint32(spans[own] >> one)
            lows[own] += half * np.uint32(distinct[lows[own] + half] <= values[places[own]])
            spans[own] -= half
            open_searches[count] = own
            count = np.uint32(count + (spans[own] > one))
    for search in range(len(places)):
        low, value = lows[search], values[places[search]]
        above, not_below = low + np.uint32(distinct[low] <= value), low + np.uint32(distinct[low] < value)
        twice[places[search]] = at_least[above] + at_least[not_below]


@kernel
def _rank_table(ascending: Floats) -> tuple[_Counts, Floats, _Counts, _Counts]:
    """Return the table, the distinct values, how many reach each, and for a part's first where that ends.

    An even entry is twice the number of values above its part. An odd one is 2 i + 1, where distinct value i
    is the part's first. One more entry follows: 0, for the values that need no answer.
    """
    distinct = np.empty(len(ascending) + 1, np.float32)
    at_least = np.empty(len(distinct), np.uint32)
    count = 0
    for at in range(len(ascending)):
        distinct[count], at_least[count] = ascending[at], len(ascending) - at
        count += at == 0 or ascending[at] != ascending[at - 1]  # else the next overwrites it
    at_least[count] = 0

    parts = min(_PARTS_PER_VALUE * count + _MIN_PARTS, _MAX_PARTS)
    scale, table = np.float32(parts - 1), np.empty(parts + _BURST, np.uint32)
    part_stops, own_parts = np.empty(count, np.uint32), np.empty(count, np.uint32)
    for at in range(count):
        own_parts[at] = _part_of(distinct[at], scale)
    unset = first = np.uint64(0)
    for at in range(count):
        part, answer = np.uint64(own_parts[at]), np.uint32(2 * at_least[at])
        is_first = part >= unset
        # Whole bursts cost less than a loop of uneven length. The next values overwrite the excess.
        while True:
            for offset in range(_BURST):
                table[unset + np.uint64(offset)] = answer
            unset += np.uint64(_BURST)
            if unset >= part:
                break
        first = np.uint64(at) if is_first else first
        table[part], part_stops[first], unset = 2 * int(first) + 1, at + 1, part + np.uint64(1)
    table[unset:] = 0
    return table[: parts + 1], distinct, at_least, part_stops
