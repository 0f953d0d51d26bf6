"""Windows of a frame, and their places in the picture that the detector is shown."""

from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb, Shape
from saliency_ros.imaging.resize.area import resize_area

Rectangles: TypeAlias = NDArray[np.int64]  # N x 4: x0, y0, x1, y1

PADDING = 114  # the grey on which the YOLO family is trained to see nothing


class Tiles(NamedTuple):
    """Tile i shows `windows[i]` of the frame at `places[i]`. The first is the overview of the whole frame."""

    windows: Rectangles
    places: Rectangles


def letterbox_scale(frame: Shape, picture: Shape) -> float:
    """Return the scale at which the whole frame just fits the picture."""
    return min(picture[0] / frame[0], picture[1] / frame[1])


def overview(frame: Shape, scale: float) -> Tiles:
    """Return the whole frame alone, in the top left corner."""
    height, width = (max(round(side * scale), 1) for side in frame)
    return Tiles(np.array([[0, 0, frame[1], frame[0]]]), np.array([[0, 0, width, height]]))


def letterbox(frame: Shape, picture: Shape) -> Tiles:
    """Return the whole frame alone, as large as fits."""
    return overview(frame, letterbox_scale(frame, picture))


def paint(rgb: Rgb, tiles: Tiles, shape: Shape) -> Rgb:
    """Return the picture for the detector."""
    picture = np.full((*shape, 3), PADDING, np.uint8)
    for (x0, y0, x1, y1), (left, top, right, bottom) in zip(*(own.tolist() for own in tiles), strict=True):
        window, height, width = rgb[y0:y1, x0:x1], bottom - top, right - left
        if 2 * width < x1 - x0:  # interpolation would skip pixels, and with them thin objects
            picture[top:bottom, left:right] = resize_area(np.ascontiguousarray(window), (height, width))
        else:
            picture[top:bottom, left:right] = cv2.resize(
                window, (width, height), interpolation=cv2.INTER_LINEAR
            )
    return picture
