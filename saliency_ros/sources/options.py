"""How to read an input, where its layout does not say. Each setting is a flag of the commands."""

from collections.abc import Mapping
from dataclasses import dataclass

from saliency_ros.labels import LABEL_CODINGS
from saliency_ros.settings import (
    BIT_DEPTH,
    COLOUR_ORDER,
    STAMP_TOLERANCE,
    declared,
    parse_settings,
    setting,
)

AUTO = "auto"
NONE = "none"
# Modules of `sources.formats`. The last takes any folder with pictures, so it counts only if no other fits.
FORMATS = (
    *("bag", "video", "kitti_semantics", "kitti_raw", "kitti_tracking", "kitti_mots", "kitti_object"),
    *("cityscapes", "coco", "yolo", "colour_labels", "pictures"),
)


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    """The settings of an input."""

    format: str = setting(AUTO, "The kind of input, where several fit.", choices=[AUTO, *FORMATS])
    classes: str = setting(
        "", "The target classes, with commas between them; road_users and all are short forms."
    )
    min_score: float = setting(
        0.25, "Boxes with a lower score are left out, where they have one; 0 keeps all.", limits=(0, 1)
    )
    yolo_columns: str = setting(
        AUTO,
        "What YOLO's longer lines hold, where they do not tell: outline, tracked (they end in a score "
        "and a track id), or keypoints as in 17x3.",
    )
    topic: str = setting("", "A bag's image topic, where it has several.")
    label_topic: str = setting("", f"A bag's topic of boxes or label images, or {NONE}.")
    label_encoding: str = setting(
        AUTO, "How a bag's label images code objects.", choices=[AUTO, *LABEL_CODINGS]
    )
    stamp_tolerance_ms: float = declared(STAMP_TOLERANCE)
    fps: float = setting(
        0.0, "Frame rate of a folder's pictures, if they are a video; 0 for stills.", limits=(0, 1000)
    )
    bit_depth: int = declared(BIT_DEPTH)
    colour_order: str = declared(COLOUR_ORDER)


def input_options(given: Mapping[str, object]) -> InputOptions:
    """Check a user's settings of an input. None stands for the default, and `classes` may be a list."""
    values = {name: value for name, value in given.items() if value is not None}
    if isinstance(classes := values.get("classes"), list | tuple | set):
        values["classes"] = ",".join(sorted(map(str, classes)))
    return InputOptions(**parse_settings(InputOptions, values))
