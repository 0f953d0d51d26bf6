"""What every detector has in common: a fixed input, named classes, a score floor and suppression."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, final

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Boxes, Rgb, Shape
from saliency_ros.attention.objects import MAX_OBJECTS
from saliency_ros.detector_settings import SCORE_FLOOR, SUPPRESSION
from saliency_ros.errors import FrameError
from saliency_ros.labels import category_of
from saliency_ros.models.base import checked_rgb


class Found(NamedTuple):
    """Boxes with their scores, and their classes as indices into the detector's `class_names`."""

    boxes: Boxes
    scores: NDArray[np.float64]
    classes: NDArray[np.int64]


class Detector(ABC):
    """A callable from an RGB picture of `shape`, a height and a width, to what is found in it."""

    name: str
    kind: str
    shape: Shape
    class_names: list[str]
    lists_classes = True  # if not, `class_names` grows as the detector names them
    files: Sequence[Path] = ()
    threads: int | None = None  # where we set them
    score_floor = float(SCORE_FLOOR.default)
    suppression = float(SUPPRESSION.default)

    @final
    def __call__(self, rgb: Rgb) -> Found:
        """Return the boxes that pass the floor and the suppression, the surest first."""
        if checked_rgb(rgb).shape[:2] != self.shape:
            raise FrameError(
                f"{self.name} takes {self.shape[1]}x{self.shape[0]} pixels, not {rgb.shape[1]}x{rgb.shape[0]}"
            )
        return self.sift(self.candidates(rgb))

    def sift(self, found: Found) -> Found:
        """Apply the floor and the suppression."""
        boxes, scores, classes = found
        has_area = np.isfinite(boxes).all(axis=1) & (boxes[:, 2:] > boxes[:, :2]).all(axis=1)
        usable = np.flatnonzero(has_area & (scores >= self.score_floor))
        order = usable[np.argsort(-scores[usable], kind="stable")][:MAX_OBJECTS]
        categories = np.array([category_of(self.class_names[number]) for number in classes[order].tolist()])
        kept = order[_survivors(boxes[order], categories, self.suppression)]
        return Found(boxes[kept], scores[kept], classes[kept])

    @abstractmethod
    def candidates(self, rgb: Rgb) -> Found:
        """Return at least the boxes from `score_floor` on. Callers call the detector itself."""


def _survivors(boxes: Boxes, categories: NDArray[np.str_], overlap: float) -> NDArray[np.bool_]:
    """Greedy non-maximum suppression within each category, of boxes that are sorted by score."""
    survives = np.zeros(len(boxes), np.bool_)
    rectangles = np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])
    for category in np.unique(categories):
        members = np.flatnonzero(categories == category)
        ranks = list(range(len(members), 0, -1))  # as scores, since OpenCV drops a score of 0
        survives[members[np.ravel(cv2.dnn.NMSBoxes(rectangles[members].tolist(), ranks, 0, overlap))]] = True
    return survives
