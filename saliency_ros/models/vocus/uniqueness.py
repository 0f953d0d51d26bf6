"""Frintrop's uniqueness weight, which favours a map with few strong peaks over one with many."""

import math

import numpy as np

from saliency_ros.arrays import Floats, Mask
from saliency_ros.imaging.extremes import largest
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, lane_max, load, maximum, store

_BAND = 8  # the search for peaks skips this many rows at once where all are too low
_FAINT = 0.05  # a map that stays below this weighs nothing


def uniqueness(maps: Floats) -> Floats:
    """Return 1 / √m for each of a stack of maps, with m its peaks above half its largest value."""
    return np.array([_weight(plane) for plane in maps], np.float32)


@kernel
def _weight(plane: Floats) -> float:
    tops = column_tops(plane)
    top = largest(tops.reshape(-1))
    return 1 / math.sqrt(count_peaks(plane, tops, top / 2)) if top >= _FAINT else 0.0


@kernel
def column_tops(plane: Floats) -> Floats:
    """Return the largest value of each column in each band of rows."""
    height, width = plane.shape
    tops = np.empty((-(-height // _BAND), width), np.float32)
    for band in range(len(tops)):
        for x in range(0, width, LANES):
            top = load(plane, (band * _BAND, x))
            for row in range(1, _BAND):
                top = maximum(top, load(plane, (min(band * _BAND + row, height - 1), x)))
            store(tops, (band, x), top)
    return tops


@kernel
def add_by_uniqueness(plane: Floats, total: Floats) -> float:
    """Add a map, times its uniqueness, to `total`, and return that weight."""
    weight = _weight(plane)
    for y in range(len(plane)):
        for x in range(0, plane.shape[1], LANES):
            store(total, (y, x), load(total, (y, x)) + weight * load(plane, (y, x)))
    return weight


def mean_by_uniqueness(maps: Floats, out: Floats) -> None:
    """Set `out` to the mean of a stack of maps, weighted by their uniqueness, or to zero if all are faint."""
    weights = uniqueness(maps)
    _weighted_sum(maps.reshape(len(maps), -1), weights / (weights.sum() or np.float32(1)), out.reshape(-1))


@kernel
def _weighted_sum(maps: Floats, weights: Floats, out: Floats) -> None:
    for i in range(0, len(out), LANES):
        total = weights[0] * load(maps, (0, i))
        for index in range(1, len(maps)):
            total += weights[index] * load(maps, (index, i))
        store(out, (i,), total)


@kernel
def count_peaks(plane: Floats, tops: Floats, floor: float) -> int:
    """Count the local maxima above `floor`, which is positive, among 8 neighbours. A plateau counts once.

    `tops` comes from `column_tops`.
    """
    height, width = plane.shape
    seen = np.zeros((height, width), np.bool_)
    peaks = 0
    for band, tile in np.ndindex(len(tops), -(-width // LANES)):
        left = tile * LANES
        if lane_max(load(tops, (band, left))) <= floor:
            continue
        for y in range(band * _BAND, min((band + 1) * _BAND, height)):
            above, below = max(y - 1, 0), min(y + 1, height - 1)
            here = load(plane, (y, left))
            neighbours = maximum(maximum(load(plane, (above, left)), load(plane, (below, left))), floor)
            if 0 < left < width - 1:
                neighbours = maximum(
                    neighbours, maximum(load(plane, (y, left - 1)), load(plane, (y, left + 1)))
                )
            if lane_max(here - neighbours) < 0:
                continue  # nearly always: every pixel here is too low, or has a higher neighbour
            for x in range(left, min(left + LANES, width)):
                level = plane[y, x]
                beside = max(plane[y, max(x - 1, 0)], plane[y, min(x + 1, width - 1)])
                if floor < level >= max(beside, plane[above, x], plane[below, x]) and not seen[y, x]:
                    peaks += _is_peak(plane, y, x, seen)
    return peaks


@kernel
def _is_peak(plane: Floats, y: int, x: int, seen: Mask) -> bool:
    """Flood the plateau of a pixel, marking it as seen, and tell whether nothing beside it is higher."""
    height, width = plane.shape
    level, is_peak = plane[y, x], True
    seen[y, x], pending = True, [(y, x)]
    while len(pending):
        y, x = pending.pop()
        for v in range(max(y - 1, 0), min(y + 2, height)):
            for u in range(max(x - 1, 0), min(x + 2, width)):
                if plane[v, u] > level:
                    is_peak = False
                elif plane[v, u] == level and not seen[v, u]:
                    seen[v, u] = True
                    pending.append((v, u))
    return is_peak
