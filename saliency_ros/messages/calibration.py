"""sensor_msgs/CameraInfo to a Camera and back."""

from typing import Any

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.camera import Camera
from saliency_ros.messages.kit import CAMERA_INFO, Message, MessageKit

_NO_REGION = {"x_offset": 0, "y_offset": 0, "height": 0, "width": 0, "do_rectify": False}


def decode_camera(message: Message) -> Camera | None:
    """Return the intrinsics of the published picture, or None for an uncalibrated camera."""
    names = ("height", "width", "distortion_model", "binning_x", "binning_y")
    recorded = {name: getattr(message, name) for name in names}
    recorded["roi"] = {name: getattr(message.roi, name) for name in _NO_REGION}
    for name in "dkrp":  # which ROS 1 spells in capitals
        recorded[name] = np.array(
            getattr(message, name if hasattr(message, name) else name.upper()), np.float64
        )
    fx, _, cx, _, fy, cy, *_ = recorded["k"].tolist()
    if not (fx > 0 and fy > 0 and np.isfinite(recorded["k"]).all()):
        return None
    binning_x, binning_y = message.binning_x or 1, message.binning_y or 1
    cx, cy = cx - message.roi.x_offset, cy - message.roi.y_offset
    return Camera(fx / binning_x, fy / binning_y, cx / binning_x, cy / binning_y, recorded)


def encode_camera(kit: MessageKit, header: Message, camera: Camera | None, shape: Shape) -> Message:
    """Return the calibration as it was recorded, or else that of a rectified or an uncalibrated picture."""
    fields = (camera and camera.recorded) or _rectified(camera or Camera(0, 0, 0, 0), shape)
    region = kit.types["sensor_msgs/msg/RegionOfInterest"](**fields["roi"])
    return kit.types[CAMERA_INFO](
        **fields | {"header": header, "d": kit.sequence(fields["d"]), "roi": region}
    )


def _rectified(camera: Camera, shape: Shape) -> dict[str, Any]:
    intrinsics = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]], np.float64)
    return {
        "height": shape[0],
        "width": shape[1],
        "distortion_model": "plumb_bob",
        "d": np.zeros(5),
        "k": intrinsics.reshape(-1),
        "r": np.eye(3).reshape(-1),
        "p": np.column_stack([intrinsics, np.zeros(3)]).reshape(-1),
        "binning_x": 0,
        "binning_y": 0,
        "roi": _NO_REGION,
    }
