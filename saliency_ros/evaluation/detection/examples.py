"""The report's few pictures: what `focus` gained, what it lost, and what the detector was shown."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb
from saliency_ros.evaluation.detection.matching import OVERLAP, Matches, overlaps_of
from saliency_ros.evaluation.detection.methods import FOCUS, LETTERBOX, Answer
from saliency_ros.evaluation.detection.store import PICTURES, SURE_SCORE
from saliency_ros.evaluation.detection.truth import Items
from saliency_ros.pictures import write_picture

GAINED, LOST, FRAME, SHOWN = "gained", "lost", "frame", "shown"

_RIVALS = {GAINED: (FOCUS, LETTERBOX), LOST: (LETTERBOX, FOCUS)}
_COLOURS = {GAINED: (0, 230, 140), LOST: (255, 110, 30), FRAME: (255, 220, 0)}
_KEPT = 12
_CROP_PX, _LEAST_SURROUNDINGS_PX, _MOST_SIDE_PX = 192, 64, 1280


class _Picture(NamedTuple):
    merit: float
    caption: str
    rgb: Rgb


class Examples:
    """Each frame offers its surest gain and loss. The frame with the most gains is shown whole."""

    def __init__(self) -> None:
        self.changes = dict.fromkeys(_RIVALS, 0)
        self._pictures: dict[str, list[_Picture]] = {role: [] for role in (GAINED, LOST, FRAME, SHOWN)}

    def add(self, name: str, rgb: Rgb, answers: Mapping[str, Answer], changes: Mapping[str, Items]) -> None:
        """Add a frame with its gains and losses."""
        for role, items in changes.items():
            self.changes[role] += len(items.scores)
            if len(items.scores):
                best = int(items.scores.argmax())
                rectangle, score = items.rectangles[best], float(items.scores[best])
                caption = (
                    f"{items.classes[best]}, {rectangle[2]:.0f}×{rectangle[3]:.0f} px, score {score:.2f}"
                )
                picture = _Picture(score, f"{caption}; {name}", _crop(rgb, rectangle, _COLOURS[role]))
                self._pictures[role] = sorted([*self._pictures[role], picture], key=lambda one: -one.merit)[
                    :_KEPT
                ]
        merit = len(changes[GAINED].scores) if changes else -1
        if not self._pictures[FRAME] or merit > self._pictures[FRAME][0].merit:
            outlined = rgb.copy()
            for x0, y0, x1, y1 in answers[FOCUS].view.tiles.windows[1:].tolist():
                cv2.rectangle(
                    outlined, (x0, y0), (x1 - 1, y1 - 1), _COLOURS[FRAME], max(rgb.shape) // 500 + 1
                )
            self._pictures[FRAME] = [_Picture(merit, name, outlined)]
            self._pictures[SHOWN] = [
                _Picture(0, method.replace("_", " "), one.view.image) for method, one in answers.items()
            ]

    def save(self, folder: Path) -> dict[str, list[dict[str, str]]]:
        """Write the pictures, and return their files and captions by role."""
        (folder / PICTURES).mkdir()
        listed: dict[str, list[dict[str, str]]] = {role: [] for role in self._pictures}
        for role, pictures in self._pictures.items():
            for number, (_, caption, rgb) in enumerate(pictures):
                scale = min(_MOST_SIDE_PX / max(rgb.shape), 1)
                size = [max(round(side * scale), 1) for side in rgb.shape[1::-1]]
                small = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
                write_picture(folder / PICTURES / f"{role}_{number}.jpg", small[..., ::-1])
                listed[role].append({"file": f"{role}_{number}.jpg", "caption": caption})
        return listed


def labelled_changes(
    labelled: Items, detected: Mapping[str, Items], matches: Mapping[str, Matches]
) -> dict[str, Items]:
    """Return the labelled objects that only one of `focus` and the letterbox found, with its scores."""
    changes = {}
    for role, (finder, rival) in _RIVALS.items():
        finders = matches[finder].finders[:, 0]
        only = (finders >= 0) & (matches[rival].finders[:, 0] < 0) & ~labelled.is_crowd
        changes[role] = labelled.take(only)._replace(scores=detected[finder].scores[finders[only]])
    return changes


def unlabelled_changes(detected: Mapping[str, Items]) -> dict[str, Items]:
    """Return the sure boxes of each in whose place the other has none at all."""
    changes = {}
    for role, (finder, rival) in _RIVALS.items():
        own = detected[finder]
        is_alone = overlaps_of(own, detected[rival]).max(axis=1, initial=0) < OVERLAP
        changes[role] = own.take(is_alone & (own.scores >= SURE_SCORE))
    return changes


def _crop(rgb: Rgb, rectangle: NDArray[np.float64], colour: tuple[int, int, int]) -> Rgb:
    side = max(2 * float(rectangle[2:].max()), _LEAST_SURROUNDINGS_PX)
    scale, corner = _CROP_PX / side, rectangle[:2] + (rectangle[2:] - side) / 2
    # Warping counts from pixels' centres, boxes from their edges.
    mapping = np.column_stack([scale * np.eye(2), scale * (0.5 - corner) - 0.5])
    crop = np.asarray(cv2.warpAffine(rgb, mapping, (_CROP_PX, _CROP_PX)), np.uint8)
    x, y, width, height = (
        np.rint(scale * np.append(rectangle[:2] - corner, rectangle[2:])).astype(int).tolist()
    )
    cv2.rectangle(crop, (x - 2, y - 2), (x + width + 1, y + height + 1), colour, 2)
    return crop
