"""From a detector's boxes in the tiles to one box for each object in the frame."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Boxes
from saliency_ros.focus.planning import chance_of_finding
from saliency_ros.focus.tiles import Rectangles, Tiles
from saliency_ros.simd.kernel import kernel

_Doubles: TypeAlias = NDArray[np.float64]
_Numbers: TypeAlias = NDArray[np.int64]

_EDGE_PX = 1.0  # a box that ends nearer than this to its tile's edge may go on beyond it
_CUT_CONFIDENCE = 0.5  # what is left of the score of such a box
_SAME_CLASS_OVERLAP, _OTHER_CLASS_OVERLAP = 0.5, 0.7
_AGREE, _MISS, _POW = 0.0, 0.6, 1.0


def merge_boxes(
    tiles: Tiles, boxes: Boxes, scores: _Doubles, classes: _Numbers
) -> tuple[Boxes, _Doubles, _Numbers]:
    """Return the objects' boxes and scores, the surest first, and for each the given box that stands for it."""
    owners, kept = _owners(tiles.places, boxes)
    owners, boxes, scores = owners[kept], boxes[kept], scores[kept]
    places, windows = tiles.places[owners], tiles.windows[owners]
    is_cut = ((boxes - places) * (1, 1, -1, -1) < _EDGE_PX) & (windows != tiles.windows[0])

    origins, far_corners = places[:, [0, 1, 0, 1]], places[:, [2, 3, 2, 3]]
    scales = (far_corners - origins) / (windows[:, [2, 3, 2, 3]] - windows[:, [0, 1, 0, 1]])
    boxes = windows[:, [0, 1, 0, 1]] + (np.clip(boxes, origins, far_corners) - origins) / scales
    sizes_px = np.sqrt((boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1]))
    is_whole = ~is_cut.any(axis=1)
    scores = np.where(is_whole, scores, scores * _CUT_CONFIDENCE)
    weights = np.maximum(scores * chance_of_finding(sizes_px, scales[:, 0]), 1e-9) ** _POW

    order = np.lexsort((-scores, ~is_whole))
    merged, best, leaders, second, seen = _cluster(
        boxes[order],
        is_cut[order],
        scores[order],
        weights[order],
        classes[kept][order],
        owners[order],
        _SAME_CLASS_OVERLAP,
        _OTHER_CLASS_OVERLAP,
    )
    best = best + _AGREE * (1 - best) * second
    if _MISS < 1:
        W = tiles.windows
        ts = (tiles.places[:, 2] - tiles.places[:, 0]) / (W[:, 2] - W[:, 0])
        cover = (merged[:, None, :2] >= W[:, :2] - 2).all(2) & (merged[:, None, 2:] <= W[:, 2:] + 2).all(2)
        best = best * np.where(
            (cover & (ts > scales[order[leaders], :1] * 1.05)).any(1) & (second == 0), _MISS, 1
        )
    ranking = np.argsort(-best, kind="stable")
    return merged[ranking], best[ranking], kept[order[leaders[ranking]]]


def _owners(places: Rectangles, boxes: Boxes) -> tuple[_Numbers, _Numbers]:
    """Return the tile that holds most of each box, and the boxes that lie mainly in theirs."""
    sides = np.minimum(boxes[:, None, 2:], places[:, 2:]) - np.maximum(boxes[:, None, :2], places[:, :2])
    shared = np.maximum(sides[..., 0], 0) * np.maximum(sides[..., 1], 0)
    most = shared.max(axis=1)
    return shared.argmax(axis=1), np.flatnonzero((most > 0) & (2 * most >= shared.sum(axis=1)))


@kernel
def _cluster(
    boxes: Boxes,
    is_cut: NDArray[np.bool_],
    scores: _Doubles,
    weights: _Doubles,
    classes: _Numbers,
    tiles: _Numbers,
    same,
    other_class,
) -> tuple[Boxes, _Doubles, _Numbers]:
    """Each box joins the object that it overlaps best, or begins a new one. Whole boxes must come first.

    Boxes of one tile never meet: the detector has told them apart.
    """
    edges, cut, sums = boxes.copy(), is_cut.copy(), np.zeros(boxes.shape)
    best, leaders, seen_in = scores.copy(), np.empty(len(boxes), np.int64), np.zeros(len(boxes), np.int64)
    second = np.zeros(len(boxes))
    count = 0
    for box in range(len(boxes)):
        own, match, most = 1 << tiles[box], count, 0.0
        for found in range(count):
            leader = leaders[found]
            is_alike = classes[leader] == classes[box]
            if tiles[leader] != tiles[box] and (is_alike or not seen_in[found] & own):
                overlap = _overlap(edges, cut, found, boxes, is_cut, box)
                if overlap > (same if is_alike else other_class) and overlap + is_alike > most:
                    match, most = found, overlap + is_alike
        if match == count:
            leaders[count], edges[count], cut[count], best[count] = box, boxes[box], is_cut[box], scores[box]
            count += 1
        elif classes[leaders[match]] == classes[box]:
            second[match] = max(second[match], min(best[match], scores[box]))
            best[match] = max(best[match], scores[box])
        seen_in[match] |= own
        for side in range(4):
            if not is_cut[box, side]:  # the weighted mean of those that saw this edge
                sums[match, side] += weights[box]
                edges[match, side] += (
                    (boxes[box, side] - edges[match, side]) * weights[box] / sums[match, side]
                )
                cut[match, side] = False
            elif cut[match, side]:
                one, other = edges[match, side], boxes[box, side]
                edges[match, side] = min(one, other) if side < 2 else max(one, other)
    return edges[:count], best[:count], leaders[:count], second[:count], seen_in[:count]


@kernel
def _overlap(
    ones: Boxes,
    ones_cut: NDArray[np.bool_],
    one: int,
    others: Boxes,
    others_cut: NDArray[np.bool_],
    other: int,
) -> float:
    """Intersection over union, leaving out what lies beyond an edge at which the other box is cut."""
    shared = area = other_area = 1.0
    for axis in range(2):
        start, stop = ones[one, axis], ones[one, axis + 2]
        other_start, other_stop = others[other, axis], others[other, axis + 2]
        low, high = max(start, other_start), min(stop, other_stop)
        if high <= low:
            return 0.0
        shared *= high - low
        area *= (high if others_cut[other, axis + 2] else stop) - (low if others_cut[other, axis] else start)
        other_area *= (high if ones_cut[one, axis + 2] else other_stop) - (
            low if ones_cut[one, axis] else other_start
        )
    return shared / (area + other_area - shared)
