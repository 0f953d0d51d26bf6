"""Labels and detections in the one form in which they are saved and matched, so that both agree."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Boxes, Shape
from saliency_ros.attention.layers import connected_patches
from saliency_ros.attention.objects import check_object_count, locate_objects
from saliency_ros.detectors import Found
from saliency_ros.frame import Detection, LabelImage, Labels, corners_of
from saliency_ros.labels import PEOPLE, VEHICLES, category_of

_PIXEL_DIGITS, _SCORE_DIGITS = 2, 5


class Items(NamedTuple):
    """Labelled or detected boxes. `rectangles` are COCO's x, y, width and height."""

    rectangles: NDArray[np.float64]
    classes: NDArray[np.str_]
    categories: NDArray[np.str_]
    scores: NDArray[np.float64]
    is_crowd: NDArray[np.bool_]

    @property
    def areas(self) -> NDArray[np.float64]:
        """Each box's area in pixels."""
        return self.rectangles[:, 2] * self.rectangles[:, 3]

    def take(self, chosen: NDArray[np.int64] | NDArray[np.bool_]) -> "Items":
        """Return some of the items."""
        return Items(*(column[chosen] for column in self))  # type: ignore[arg-type]


def detected_items(found: Found, class_names: Sequence[str]) -> Items:
    """Return a detector's boxes, in their order."""
    names = [class_names[number] for number in found.classes.tolist()]
    return _items(found.boxes, names, found.scores.round(_SCORE_DIGITS), [False] * len(names))


def labelled_items(labels: Labels, shape: Shape, is_target: Callable[[str], bool]) -> Items:
    """Return the labels' boxes within the frame.

    A vehicle or person that is no target counts as a crowd: finding it is neither right nor wrong.
    """
    if isinstance(labels, LabelImage):
        labels = (*locate_objects(labels, shape).detections, *_groups(labels))
    kept = [
        one
        for one in labels
        if is_target(one.class_name) or category_of(one.class_name) in (VEHICLES, PEOPLE)
    ]
    check_object_count(sum(not one.is_group for one in kept))
    items = _items(
        np.clip(corners_of(kept), 0, [shape[1], shape[0]] * 2),
        [one.class_name for one in kept],
        np.ones(len(kept)),
        [one.is_group or not is_target(one.class_name) for one in kept],
    )
    return items.take(items.rectangles[:, 2:].min(axis=1) > 0)


def _groups(labels: LabelImage) -> list[Detection]:
    """A crowd for each connected part, since one box around them all could cover the street."""
    groups = []
    for label in np.flatnonzero(np.bincount(labels.values.reshape(-1))).tolist():
        name, is_instance = labels.coding.decode(label)
        if name is not None and not is_instance:
            patches = connected_patches((labels.values == label).view(np.uint8))
            groups += [Detection(str(label), name, patch.box, is_group=True) for patch in patches]
    return groups


def _items(boxes: Boxes, names: list[str], scores: NDArray[np.float64], is_crowd: list[bool]) -> Items:
    return Items(
        np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]]).round(_PIXEL_DIGITS),
        np.array(names, np.str_),
        np.array([category_of(name) for name in names], np.str_),
        scores,
        np.array(is_crowd, np.bool_),
    )
