"""The topics of a bag that `convert` writes, and the record that travels with each frame."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from saliency_ros.errors import InputError

IMAGE_TOPIC = "/camera/image_raw"
INSTANCES_TOPIC = "/camera/instances"
DETECTIONS_TOPIC = "/camera/detections"
CAMERA_INFO_TOPIC = "/camera/camera_info"
FRAME_INFO_TOPIC = "/camera/frame_info"

BAG_FORMAT = 1


@dataclass(frozen=True)
class FrameInfo:
    """What ROS's messages have no field for. It is JSON in a std_msgs/String, logged at its frame's time."""

    sequence: str
    name: str
    synthetic: bool
    label_encoding: str | None = None
    skipped: str | None = None  # why the bag has no picture for this frame

    def to_json(self) -> str:
        """Return the record's text."""
        return json.dumps({"format": BAG_FORMAT, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "FrameInfo":
        """Read a record's text."""
        try:
            fields = json.loads(text)
            if (version := fields.pop("format")) > BAG_FORMAT:
                raise InputError(
                    f"the bag has format {version}; upgrade saliency_ros, which reads {BAG_FORMAT}"
                )
            return cls(**fields)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(f"{FRAME_INFO_TOPIC} holds a record that `convert` did not write") from error


def check_bag_path(path: Path) -> None:
    """Refuse a path that rosbags would hand to SQLite as a URI, and so open another file."""
    if any(character in str(path) for character in "?#%"):
        raise InputError(f"{path}: a bag's path must not contain ?, # or %")
