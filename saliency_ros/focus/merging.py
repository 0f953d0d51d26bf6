"""From a detector's boxes in the tiles to one box for each object in the frame."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Boxes, Mask, Shape
from saliency_ros.errors import FrameError
from saliency_ros.focus.planning import chance_of_finding
from saliency_ros.focus.tiles import Rectangles, Tiles
from saliency_ros.simd.kernel import kernel

_Doubles: TypeAlias = NDArray[np.float64]
_Numbers: TypeAlias = NDArray[np.int64]

_SHARE_LIMIT = 1.5  # boxes in shares of the picture may overhang it
_EDGE_PX = 2.0  # a box that ends nearer than this to its tile's edge may go on beyond it
_CUT_CONFIDENCE = 0.7  # what is left of the score of such a box
_SAME_CLASS_OVERLAP, _OTHER_CLASS_OVERLAP = 0.5, 0.8  # a car in one tile may be a truck in another
_UNCONFIRMED_CONFIDENCE = 0.4  # likewise of a box that a much finer tile shows whole, and does not confirm
_MUCH_FINER = 0.1  # in the chance of finding the object


def merge_boxes(
    tiles: Tiles, boxes: Boxes, scores: _Doubles, classes: _Numbers
) -> tuple[Boxes, _Doubles, _Numbers]:
    """Return the objects' boxes and scores, the surest first, and which given box stands for each."""
    usable = np.flatnonzero(np.isfinite(boxes).all(axis=1) & np.isfinite(scores))
    owners, is_shown = _owners(tiles.places, boxes[usable])
    given, owners = usable[is_shown], owners[is_shown]
    boxes, is_cut = _in_frame(tiles, owners, boxes[given])
    is_whole = ~is_cut.any(axis=1)
    scores = np.where(is_whole, 1, _CUT_CONFIDENCE) * scores[given]
    scales = (tiles.places[:, 2] - tiles.places[:, 0]) / (tiles.windows[:, 2] - tiles.windows[:, 0])
    weights = np.maximum(scores * chance_of_finding(_sizes(boxes), scales[owners]), 1e-9)

    order = np.lexsort((-scores, ~is_whole))
    if len(scales) == 1:  # nothing to merge, so a node's first answers wait for no compiler
        return boxes[order], scores[order], given[order]
    merged, scores, leaders, seen_in = _cluster(
        boxes[order],
        is_cut[order],
        scores[order],
        weights[order],
        classes[given[order]],
        owners[order],
        len(scales),
    )
    scores[_is_unconfirmed(tiles.windows, scales, merged, seen_in)] *= _UNCONFIRMED_CONFIDENCE
    ranking = np.argsort(-scores, kind="stable")
    return merged[ranking], scores[ranking], given[order[leaders[ranking]]]


def check_in_picture(boxes: Boxes, shape: Shape) -> None:
    """Refuse an answer in other units than the picture's pixels, which would pass for a clear road."""
    if len(boxes) and (np.abs(boxes) < _SHARE_LIMIT).all() and (boxes % 1).any():
        raise FrameError("the boxes are shares of the picture; give pixels")
    # A detector may make up the odd box beside its picture, but not many.
    if (outside := (boxes[:, :2] > shape[::-1]).any(axis=1).sum()) > max(2, len(boxes) / 4):
        raise FrameError(
            f"{outside} of {len(boxes)} boxes lie outside the {shape[1]}x{shape[0]} picture; give its pixels"
        )


def _owners(places: Rectangles, boxes: Boxes) -> tuple[_Numbers, Mask]:
    """Return the tile that holds most of each box, and whether that is most of what the box shows."""
    sides = np.minimum(boxes[:, None, 2:], places[:, 2:]) - np.maximum(boxes[:, None, :2], places[:, :2])
    shared = np.maximum(sides[..., 0], 0) * np.maximum(sides[..., 1], 0)
    most = shared.max(axis=1)
    return shared.argmax(axis=1), (most > 0) & (2 * most >= shared.sum(axis=1))


def _in_frame(tiles: Tiles, owners: _Numbers, boxes: Boxes) -> tuple[Boxes, Mask]:
    """Return the boxes in the frame's pixels, and which of their edges a tile may have cut."""
    places, windows = tiles.places[owners], tiles.windows[owners]
    is_cut = ((boxes - places) * (1, 1, -1, -1) < _EDGE_PX) & (windows != tiles.windows[0])
    near, far = [0, 1, 0, 1], [2, 3, 2, 3]
    shares = np.clip((boxes - places[:, near]) / (places[:, far] - places[:, near]), 0, 1)
    in_frame = windows[:, near] + shares * (windows[:, far] - windows[:, near])
    return np.ascontiguousarray(in_frame), np.ascontiguousarray(is_cut)


def _sizes(boxes: Boxes) -> _Doubles:
    return np.sqrt(np.abs((boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])))


def _is_unconfirmed(windows: Rectangles, scales: _Doubles, boxes: Boxes, seen_in: Mask) -> Mask:
    chances = chance_of_finding(_sizes(boxes)[:, None], scales)
    is_inside = ((boxes[:, None] - windows) * (1, 1, -1, -1) >= 0).all(axis=2)
    is_finer: Mask = (chances * is_inside).max(axis=1) > (chances * seen_in).max(axis=1) + _MUCH_FINER
    return is_finer


@kernel
def _cluster(
    boxes: Boxes,
    is_cut: Mask,
    scores: _Doubles,
    weights: _Doubles,
    classes: _Numbers,
    tiles: _Numbers,
    tile_count: int,
) -> tuple[Boxes, _Doubles, _Numbers, Mask]:
    """Each box joins the object that it overlaps best, or begins a new one. Whole boxes must come first.

    Return each object's edges, best score, first box, and the tiles that saw it. Whole boxes of one tile stay
    apart, as the detector has told them apart, and none gives way to a weaker box of another class.
    """
    edges, cut, sums = boxes.copy(), is_cut.copy(), np.zeros(boxes.shape)
    best, leaders = scores.copy(), np.empty(len(boxes), np.int64)
    seen_in = np.zeros((len(boxes), tile_count), np.bool_)
    count = 0
    for box in range(len(boxes)):
        match, most, is_part = count, 0.0, is_cut[box].any()
        for found in range(count):
            is_alike = classes[leaders[found]] == classes[box]
            is_free = not seen_in[found, tiles[box]] or (
                is_alike and is_part and tiles[leaders[found]] != tiles[box]
            )
            if is_free and (is_alike or scores[box] <= best[found]):
                overlap = _overlap(edges, cut, found, boxes, is_cut, box)
                least = _SAME_CLASS_OVERLAP if is_alike else _OTHER_CLASS_OVERLAP
                if overlap > least and overlap + is_alike > most:
                    match, most = found, overlap + is_alike
        if match == count:
            leaders[count], edges[count], cut[count], best[count] = box, boxes[box], is_cut[box], scores[box]
            count += 1
        elif classes[leaders[match]] == classes[box]:
            best[match] = max(best[match], scores[box])
        seen_in[match, tiles[box]] = True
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
    return edges[:count], best[:count], leaders[:count], seen_in[:count]


@kernel
def _overlap(
    ones: Boxes,
    ones_cut: Mask,
    one: int,
    others: Boxes,
    others_cut: Mask,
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
