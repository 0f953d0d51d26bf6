"""The lines of KITTI's label and calibration files."""

import math
from collections.abc import Iterable
from pathlib import Path

from saliency_ros.camera import Camera
from saliency_ros.errors import FrameError
from saliency_ros.frame import Box, Detection
from saliency_ros.labels import class_key
from saliency_ros.sources.text import numbers, parse_lines

CLASSES = ("Car", "Van", "Truck", "Pedestrian", "Person_sitting", "Person", "Cyclist", "Tram", "Misc")
FPS = 10

_OCCLUSION = {0: "visible", 1: "partly occluded", 2: "largely occluded"}
_NO_POSITION = ((-1000, -1000), (-1, -1), (0, 0))  # x and z: KITTI's, CVAT's, and other exporters'


def parse_object(words: list[str], object_id: str) -> Detection | None:
    """Read the 15 columns of an object, which a score may follow. DontCare is no object."""
    if len(words) not in (15, 16):
        raise FrameError(f"an object has 15 columns, not {len(words)}")
    _, occluded, _, left, top, right, bottom, _, _, _, x, _, z, _, *score = numbers(words[1:])
    if class_key(words[0]) == "dontcare":
        return None
    return Detection(
        object_id,
        words[0],
        Box.from_corners(left, top, right, bottom),
        distance_m=None if (x, z) in _NO_POSITION else math.hypot(x, z),
        occlusion=_OCCLUSION.get(int(occluded)),
        score=score[0] if score else None,
    )


def read_camera(paths: Iterable[Path], key: str) -> Camera | None:
    """Return the projection named `key` in the first of the files that exists."""

    def parse(words: list[str]) -> Camera | None:
        if words[0].rstrip(":") != key:
            return None
        if len(words) != 13:
            raise FrameError(f"{key} needs 12 numbers, not {len(words) - 1}")
        fx, _, cx, _, _, fy, cy, *_ = numbers(words[1:])
        return Camera(fx, fy, cx, cy)

    cameras = (camera for path in paths if path.is_file() for camera in parse_lines(path, parse))
    return next(filter(None, cameras), None)
