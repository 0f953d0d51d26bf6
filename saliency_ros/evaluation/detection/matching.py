"""Pairs detections with labels, and sums them up to average precision, by COCO's rules."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pycocotools import mask as coco_masks

from saliency_ros.evaluation.detection.truth import Items
from saliency_ros.simd.kernel import strict_kernel

OVERLAP = 0.5
MOST_BOXES = 100  # of a category in a frame
ALL_SIZES = "all"
SIZES = {ALL_SIZES: (0, math.inf), "small": (0, 32**2), "medium": (32**2, 96**2), "large": (96**2, math.inf)}
WRONG, RIGHT, IGNORED = 0, 1, 2

_RECALL_LEVELS = np.linspace(0, 1, 101)


class Matches(NamedTuple):
    """Both arrays have a column for each of `SIZES`."""

    outcomes: NDArray[np.int8]  # of each detection
    finders: NDArray[np.int64]  # for each label, the detection that found it, or -1


def of_size(areas: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Return for each area whether it belongs to each of `SIZES`. As in COCO, a limit belongs to both."""
    least, most = np.array(list(SIZES.values())).T
    inside: NDArray[np.bool_] = (areas[:, None] >= least) & (areas[:, None] <= most)
    return inside


def overlaps_of(detected: Items, labelled: Items) -> NDArray[np.float64]:
    """Return each pair's intersection over union; with a crowd, over the detection; across categories, 0."""
    if not len(detected.scores) or not len(labelled.scores):
        return np.zeros((len(detected.scores), len(labelled.scores)))
    overlaps = coco_masks.iou(detected.rectangles, labelled.rectangles, labelled.is_crowd.astype(np.uint8))
    return np.ascontiguousarray(overlaps * (detected.categories[:, None] == labelled.categories))


def match(detected: Items, labelled: Items) -> Matches:
    """Match one frame's detections, which come surest first."""
    overlaps, is_surplus = overlaps_of(detected, labelled), np.zeros(len(detected.scores), np.bool_)
    for category in np.unique(detected.categories):
        is_surplus[np.flatnonzero(detected.categories == category)[MOST_BOXES:]] = True
    overlaps[is_surplus] = 0
    outcomes = np.where(of_size(detected.areas) & ~is_surplus[:, None], WRONG, IGNORED).astype(np.int8)
    counts = of_size(labelled.areas) & ~labelled.is_crowd[:, None]
    return Matches(outcomes, _match(overlaps, counts, labelled.is_crowd, outcomes))


@strict_kernel
def _match(
    overlaps: NDArray[np.float64],
    counts: NDArray[np.bool_],
    is_crowd: NDArray[np.bool_],
    outcomes: NDArray[np.int8],
) -> NDArray[np.int64]:
    """Each detection takes the free label that it overlaps most: one that counts, if there is any."""
    finders = np.full(counts.shape, -1, np.int64)
    for size in range(counts.shape[1]):
        for box in range(len(overlaps)):
            best, most = -1, 0.0
            for label in range(len(counts)):
                if overlaps[box, label] >= OVERLAP and (finders[label, size] < 0 or is_crowd[label]):
                    merit = overlaps[box, label] + counts[label, size]
                    if merit >= most:
                        best, most = label, merit
            if best >= 0:
                finders[best, size] = box
                outcomes[box, size] = RIGHT if counts[best, size] else IGNORED
    return finders


def average_precisions(
    is_right: NDArray[np.bool_],
    blocks: NDArray[np.int64],
    weights: NDArray[np.float64],
    labels: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Return the AP of detections, surest first, for each draw's weights and count of labels."""
    return _average_precisions(is_right, blocks, weights, labels, _RECALL_LEVELS)


@strict_kernel
def _average_precisions(
    is_right: NDArray[np.bool_],
    blocks: NDArray[np.int64],
    weights: NDArray[np.float64],
    labels: NDArray[np.float64],
    levels: NDArray[np.float64],
) -> NDArray[np.float64]:
    """The mean, over the levels of recall, of the best precision at that recall or more."""
    means, best = np.full(len(weights), np.nan), np.empty(len(levels))
    for draw in range(len(weights)):
        if labels[draw] > 0:
            best[:] = 0
            right, seen, level = 0.0, 0.0, 0
            for box in range(len(blocks)):
                weight = weights[draw, blocks[box]]
                seen += weight
                if is_right[box] and weight > 0:
                    right += weight
                    # Exact division, as in pycocotools, where a recall lies just on a level.
                    while level + 1 < len(levels) and right / labels[draw] >= levels[level + 1]:
                        level += 1
                    best[level] = max(best[level], right / seen)
            for level in range(len(levels) - 2, -1, -1):
                best[level] = max(best[level], best[level + 1])
            means[draw] = best.mean()
    return means
