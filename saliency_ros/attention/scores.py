"""How salient each object is."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map, read_only
from saliency_ros.attention.objects import Objects, Runs
from saliency_ros.simd.kernel import kernel

THRESHOLDS = (0.25, 0.5, 0.75)

Scores: TypeAlias = NDArray[np.float64]  # a row for each object, a column for each of `score_names`

# The bits of a float in [0, 1], read as an integer, sort as the float does, and integers compare faster.
_Bits: TypeAlias = NDArray[np.int32]
_BLOCK = 128


def threshold_name(prefix: str, threshold: float) -> str:
    """Return a name such as `ops_25`."""
    return f"{prefix}_{threshold * 100:g}"


def score_names(thresholds: Sequence[float] = THRESHOLDS) -> list[str]:
    """Return the names of the columns of `score_objects`."""
    return ["percentile", "mean", "peak", *(threshold_name("ops", level) for level in thresholds)]


def score_objects(saliency: Map, objects: Objects, thresholds: Sequence[float] = THRESHOLDS) -> Scores:
    """Score each object. One with no pixel in the frame scores 0 throughout.

    `percentile` is the share of the frame strictly less salient than the object's lower median pixel, and
    `ops_*` the share of the object's pixels at or above a threshold.
    """
    if saliency.shape != objects.shape:
        raise ValueError(f"a map of shape {saliency.shape} does not fit objects in {objects.shape}")
    scores = np.zeros((len(objects.detections), 3 + len(thresholds)))
    if not len(objects.runs):
        return scores
    values = read_only(saliency).reshape(-1)
    levels = np.array(thresholds, np.float32).view(np.int32)
    scratch = np.empty(objects.pixel_counts().max(), np.float32)
    medians = _measure_objects(values, objects.runs, objects.first_run, levels, scratch, scores)
    distinct, place = np.unique(medians, return_inverse=True)
    scores[:, 0] = _count_below_each(values.view(np.int32), distinct)[place] / values.size
    return scores


@kernel
def _measure_objects(
    values: Map, runs: Runs, first_run: NDArray[np.int64], levels: _Bits, scratch: Map, scores: Scores
) -> _Bits:
    """Fill in mean, peak and the shares above `levels`, and return each object's lower median."""
    medians = np.zeros(len(scores), np.int32)
    for index in range(len(scores)):
        count, total = 0, 0.0
        for run in range(first_run[index], first_run[index + 1]):
            source, target = values[runs[run, 0] : runs[run, 1]], scratch[count:]
            for at in range(len(source)):
                target[at] = source[at]
                total += source[at]
            count += len(source)
        if count == 0:
            continue
        bits = scratch[:count].view(np.int32)
        for column in range(len(levels)):
            scores[index, 3 + column] = (count - _count_below(bits, levels[column])) / count
        least, most = _extremes(bits)
        medians[index] = _lower_median(bits, least, most)
        bits[0] = most  # `scratch[0]` is the same memory, read as a float
        scores[index, 1], scores[index, 2] = total / count, scratch[0]
    return medians


@kernel
def _lower_median(bits: _Bits, least: int, most: int) -> int:
    """Bisect on the value. Counting vectorises, so this beats a selection that moves the samples."""
    rank = (len(bits) - 1) // 2
    while least < most:
        middle = (least + most + 1) // 2
        if _count_below(bits, np.int32(middle)) <= rank:
            least = middle
        else:
            most = middle - 1
    return least


@kernel
def _count_below_each(bits: _Bits, limits: _Bits) -> NDArray[np.int64]:
    """Count the samples below each of the ascending limits.

    A block of neighbouring samples has a narrow range, so only the few limits within it need counting.
    """
    counts = np.zeros(len(limits), np.int64)
    wholly_below_from = np.zeros(len(limits) + 1, np.int64)
    index = 0
    for start in range(0, len(bits), _BLOCK):
        block = bits[start : start + _BLOCK]
        least, most = _extremes(block)
        while index > 0 and limits[index - 1] > least:
            index -= 1
        while index < len(limits) and limits[index] <= most:
            if limits[index] > least:
                counts[index] += _count_below(block, limits[index])
            index += 1
        wholly_below_from[index] += len(block)
    running = 0
    for index in range(len(limits)):
        running += wholly_below_from[index]
        counts[index] += running
    return counts


@kernel
def _count_below(bits: _Bits, limit: np.int32) -> int:
    count = np.int32(0)
    for at in range(len(bits)):
        count = np.int32(count + (bits[at] < limit))
    return int(count)


@kernel
def _extremes(bits: _Bits) -> tuple[int, int]:
    least = most = bits[0]
    for at in range(len(bits)):
        least, most = min(least, bits[at]), max(most, bits[at])
    return least, most
