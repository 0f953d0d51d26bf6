"""The names of bags, the topics of one that `convert` writes, and the record that travels with each frame."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from saliency_ros.errors import FrameError, InputError

IMAGE_TOPIC = "/camera/image_raw"
INSTANCES_TOPIC = "/camera/instances"
DETECTIONS_TOPIC = "/camera/detections"
CAMERA_INFO_TOPIC = "/camera/camera_info"
FRAME_INFO_TOPIC = "/camera/frame_info"

BAG_FORMAT = 1
# What the bag passes on of its input's SourceInfo.
TRAITS = ("labelled", "consecutive", "names_repeat", "synthetic", "partial")
# What it keeps of a Detection, beside `box` and `mask`.
OBJECT_FIELDS = ("id", "class_name", "is_group", "distance_m", "occlusion")


def bag_name(file: Path) -> str:
    """Return the name of a file that is a bag of its own."""
    return re.sub(r"\.(bag|db3|mcap)(\.active|\.zstd)?$", "", file.name, flags=re.IGNORECASE)


@dataclass(frozen=True)
class FrameInfo:
    """What ROS's messages have no field for. It is JSON in a std_msgs/String, logged at its frame's time."""

    sequence: str
    name: str
    traits: dict[str, bool]
    skipped: str | None = None  # why the bag has no picture for this frame
    label_encoding: str | None = None  # of a label image, whose target classes by id are in `classes`
    classes: dict[str, str] = field(default_factory=dict)
    # Else each object's fields. Where `mask` is true, object i is i + 1 in one of the frame's label images.
    objects: list[dict[str, Any]] | None = None

    def to_json(self) -> str:
        """Return the record's text."""
        return json.dumps({"format": BAG_FORMAT, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "FrameInfo":
        """Read a record's text."""
        try:
            fields = json.loads(text)
            if (version := fields.pop("format")) > BAG_FORMAT:
                raise InputError(f"the bag has format {version}; upgrade saliency_ros to read it")
            return cls(**fields)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise FrameError(f"{FRAME_INFO_TOPIC} holds a record that `convert` did not write") from error
