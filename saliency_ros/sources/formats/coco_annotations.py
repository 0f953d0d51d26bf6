"""What a COCO annotation means, in the dialects of the tools that export it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from saliency_ros.arrays import Shape
from saliency_ros.errors import FrameError
from saliency_ros.frame import Box, Detection, Patch
from saliency_ros.sources.masks import decode_mask
from saliency_ros.sources.text import numbers

_FLAGS = {"true": True, "false": False, "": False}
_XYWH = 1  # Detectron2's `bbox_mode` for COCO's own


@dataclass(frozen=True)
class Dialect:
    """What one file's annotations have in common."""

    names: Mapping[str, str]  # of the classes, by id
    is_from_cvat: bool  # which sets `iscrowd` on every mask
    marks_occlusion: bool  # CVAT writes `occluded: false` even where nobody looked

    @classmethod
    def of(cls, file_stem: str, names: Mapping[str, str], annotations: Sequence[Any]) -> "Dialect":
        """Tell CVAT by the attribute that it gives every shape, or by the name of its unnamed subset."""
        occluded = {str(a["occluded"]).lower() for a in map(_attributes, annotations) if "occluded" in a}
        is_from_cvat = bool(occluded) or file_stem.lower() == "instances_default"
        return cls(names, is_from_cvat, not occluded.isdisjoint({"true", "1"}))

    def notes(self, annotations: Sequence[Any]) -> list[str]:
        """Say where `iscrowd` does not mean what a user may expect."""
        crowds = [annotation for annotation in annotations if annotation.get("iscrowd") in (1, "1")]
        if masks := sum(map(self._is_single_mask, crowds)):
            return [f"CVAT marks every mask as a crowd, so each ({masks} in all) counts as one object."]
        if crowds and len(crowds) == len(annotations):
            return ["Every annotation is a crowd (iscrowd), which is a target but no object."]
        return []

    def _is_single_mask(self, annotation: Any) -> bool:
        """Tell whether `iscrowd` only says that the shape is stored as run lengths."""
        return self.is_from_cvat and isinstance(annotation.get("segmentation"), dict)

    def detection(self, number: int, annotation: Any, shape: Shape) -> Detection | None:
        """Return the object or crowd, or None for a region to ignore."""
        attributes = _attributes(annotation)
        is_crowd = _flag(attributes.get("is_crowd")) or (
            _flag(annotation.get("iscrowd")) and not self._is_single_mask(annotation)
        )
        if not is_crowd and (_flag(annotation.get("ignore")) or _flag(attributes.get("ignore"))):
            return None
        if (class_id := as_id(annotation["category_id"])) not in self.names:
            raise FrameError(f"category {class_id} is not among the {len(self.names)} listed")
        mask = _mask(annotation.get("segmentation"), shape)
        if mask and (mask.pixels.size or not annotation.get("bbox")):
            box = mask.box
        else:
            mask, box = None, _box(annotation)
        occlusion = None
        if self.marks_occlusion and "occluded" in attributes:
            occlusion = "occluded" if _flag(attributes["occluded"]) else "visible"
        object_id = as_id(annotation.get("id", number))
        return Detection(
            object_id,
            self.names[class_id],
            box,
            mask,
            is_crowd,
            occlusion=occlusion,
            score=score_of(annotation),
        )


def as_id(value: object) -> str:
    """Tables exported as JSON may spell 3 as 3.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def score_of(annotation: Any) -> float | None:
    """Return a detector's confidence, if the annotation has one."""
    for fields in (annotation, _attributes(annotation)):
        for key in ("score", "confidence"):
            try:
                if math.isfinite(score := float(fields.get(key))):
                    return score
            except (TypeError, ValueError):  # absent, or a user's own attribute such as "high"
                pass
    return None


def is_only_keypoints(annotation: Any, *, from_label_studio: bool) -> bool:
    """Label Studio gathers all points of a picture in one annotation, whose box is that of no object."""
    has_shape = annotation.get("segmentation") or (annotation.get("bbox") and not from_label_studio)
    return bool(annotation.get("keypoints")) and not has_shape


def _attributes(annotation: Any) -> Any:
    attributes = annotation.get("attributes")
    return attributes if isinstance(attributes, dict) else {}


def _flag(value: Any) -> bool:
    if isinstance(value, str):
        return _FLAGS[value.lower()] if value.lower() in _FLAGS else bool(float(value))
    return bool(value)


def _mask(segmentation: Any, shape: Shape) -> Patch | None:
    if not segmentation:
        return None
    is_one_polygon = isinstance(segmentation, list) and isinstance(segmentation[0], int | float)
    return decode_mask([segmentation] if is_one_polygon else segmentation, shape)


def _box(annotation: Any) -> Box:
    bbox = annotation.get("bbox") or ()
    if not isinstance(bbox, list) or len(bbox) != 4:
        raise FrameError("an annotation needs a segmentation, or a bbox of left, top, width and height")
    if annotation.get("bbox_mode", _XYWH) != _XYWH:
        raise FrameError(f"bbox_mode {annotation['bbox_mode']} is not read; give left, top, width and height")
    for key in ("rotation", "angle"):
        if annotation.get(key):
            raise FrameError(
                f"a box's `{key}` has no agreed unit or sense; give its corners as a segmentation"
            )
    left, top, width, height = numbers(list(map(str, bbox)))
    clockwise_degrees = float(_attributes(annotation).get("rotation") or 0)  # CVAT's, about the centre
    theta_rad = math.radians(-clockwise_degrees % 360)
    return Box(left + width / 2, top + height / 2, abs(width), abs(height), theta_rad)
