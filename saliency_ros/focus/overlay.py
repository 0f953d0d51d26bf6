"""Tiles and boxes as people can read them."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from saliency_ros.arrays import Rgb
from saliency_ros.focus.tiles import Tiles
from saliency_ros.frame import Detection

TILE_RGB, BOX_RGB = (255, 200, 0), (0, 255, 120)
_OUTSIDE_BRIGHTNESS = 0.6
_PX_PER_LINE = 640  # of the frame's longer side, for each pixel of a line's width
_MOST_LETTERS = 24


def draw_focus(rgb: Rgb, tiles: Tiles, detections: Sequence[Detection]) -> Rgb:
    """Return the frame, darkened outside the magnified windows, with boxes that are in its pixels."""
    windows, line_px = tiles.windows[1:].tolist(), max(round(max(rgb.shape) / _PX_PER_LINE), 1)
    drawn = np.asarray(cv2.convertScaleAbs(rgb, alpha=_OUTSIDE_BRIGHTNESS if windows else 1), np.uint8)
    for x0, y0, x1, y1 in windows:
        drawn[y0:y1, x0:x1] = rgb[y0:y1, x0:x1]
    for x0, y0, x1, y1 in windows:
        cv2.rectangle(drawn, (x0, y0), (x1 - 1, y1 - 1), TILE_RGB, line_px)
    for detection in reversed(detections):  # the surest on top
        box = detection.box
        outline = (box.center_x, box.center_y), (box.width, box.height), -math.degrees(box.theta_rad)
        corners = np.rint(cv2.boxPoints(outline)).astype(np.int32)
        cv2.polylines(drawn, [corners], True, BOX_RGB, line_px)
        name = detection.class_name[:_MOST_LETTERS]
        label = name if detection.score is None else f"{name} {detection.score:.2f}"
        left, top = corners.min(axis=0).tolist()
        origin = left, max(top - 2 * line_px, 6 * line_px)
        cv2.putText(
            drawn, label, origin, cv2.FONT_HERSHEY_SIMPLEX, 0.1 + 0.15 * line_px, BOX_RGB, 1, cv2.LINE_AA
        )
    return drawn
