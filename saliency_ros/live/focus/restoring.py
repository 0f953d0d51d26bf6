"""From the objects in a detector's message to those in the frame."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.focus.merging import check_in_picture, merge_boxes
from saliency_ros.focus.tiles import Tiles
from saliency_ros.frame import Box, Detection

_FARTHEST_PX = 1e9


def restore_detections(tiles: Tiles, shape: Shape, detections: Sequence[Detection]) -> list[Detection]:
    """Return each object once, the surest first. Boxes with no area, or with NaN, are left out."""
    given = [detection for detection in detections if _is_real(detection.box)]
    boxes = np.array([_corners(detection.box) for detection in given], np.float64).reshape(-1, 4)
    check_in_picture(boxes, shape)
    scores = np.array([detection.score for detection in given], np.float64)
    has_score = np.isfinite(scores)
    classes = np.unique([detection.class_name for detection in given], return_inverse=True)[1]
    merged = merge_boxes(tiles, boxes, np.where(has_score, scores, 1.0), classes.astype(np.int64))
    return [
        replace(
            given[source],
            box=_moved(given[source].box, Box.from_corners(*corners)),
            score=score if has_score[source] else given[source].score,
        )
        for corners, score, source in zip(*(array.tolist() for array in merged), strict=True)
    ]


def _is_real(box: Box) -> bool:
    numbers = (box.center_x, box.center_y, box.width, box.height, box.theta_rad)
    return all(abs(number) < _FARTHEST_PX for number in numbers) and min(box.width, box.height) > 0


def _corners(box: Box) -> tuple[float, float, float, float]:
    """Those of the upright box around it."""
    cos, sin = abs(math.cos(box.theta_rad)), abs(math.sin(box.theta_rad))
    across, down = (box.width * cos + box.height * sin) / 2, (box.width * sin + box.height * cos) / 2
    return box.center_x - across, box.center_y - down, box.center_x + across, box.center_y + down


def _moved(box: Box, upright: Box) -> Box:
    """Tiles are undistorted, so a rotated box keeps its angle and its proportions."""
    if not box.theta_rad:
        return upright
    left, top, right, bottom = _corners(box)
    scale = math.sqrt(upright.width / (right - left) * upright.height / (bottom - top))
    return Box(upright.center_x, upright.center_y, box.width * scale, box.height * scale, box.theta_rad)
