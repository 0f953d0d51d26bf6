"""sensor_msgs/CameraInfo to a Camera and back."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Shape
from saliency_ros.camera import Camera
from saliency_ros.messages.kit import CAMERA_INFO, Message, MessageKit

_NO_REGION = {"x_offset": 0, "y_offset": 0, "height": 0, "width": 0, "do_rectify": False}
# Such as image_rect_color, or color/rect/image.
_RECTIFIED_NAME = re.compile(
    r"(?<![a-z])(?<!non_)(?<!not_)(?<!un_)(rect|undist)[^/]*$|(^|/)(rect|rectified|undistorted)/(?!.*raw)",
    re.IGNORECASE,
)
_MAX_RECTIFYING_SHIFT = 0.04  # of the width; KITTI's crop moves the principal point by 0.07


def decode_camera(message: Message, shape: Shape, *, image_topic: str = "") -> Camera | None:
    """Return the intrinsics of the pictures of this size on `image_topic`, or None without a calibration."""
    names = ("height", "width", "distortion_model", "binning_x", "binning_y")
    recorded = {name: getattr(message, name) for name in names}
    recorded["roi"] = {name: getattr(message.roi, name) for name in _NO_REGION}
    for name in "dkrp":  # which ROS 1 spells in capitals
        recorded[name] = np.array(
            getattr(message, name if hasattr(message, name) else name.upper()), np.float64
        )
    raw, rectified = _pinhole(recorded["k"].reshape(3, 3)), _pinhole(recorded["p"].reshape(3, 4))
    if raw is None:
        return None
    if rectified and _RECTIFIED_NAME.search(image_topic.removesuffix("/compressed")):
        # Only the topic's name says so, and a bag from `convert` names it otherwise.
        return _in_picture(rectified, message, shape, recorded=None)
    is_rectified = rectified and (not recorded["d"].any() or _is_cropped(raw, rectified, message.width))
    return _in_picture(rectified if rectified and is_rectified else raw, message, shape, recorded)


def _pinhole(matrix: NDArray[np.float64]) -> Camera | None:
    (fx, _, cx), (_, fy, cy) = matrix[:2, :3].tolist()
    return Camera(fx, fy, cx, cy) if fx > 0 and fy > 0 and np.isfinite(matrix).all() else None


def _is_cropped(raw: Camera, rectified: Camera, width: int) -> bool:
    """Whether the stated width is that of P's frames and not K's, as kitti2bag publishes on `image_raw`."""
    return abs(raw.cx - width / 2) - abs(rectified.cx - width / 2) > _MAX_RECTIFYING_SHIFT * width > 0


def _in_picture(sensor: Camera, message: Message, shape: Shape, recorded: dict[str, Any] | None) -> Camera:
    """The picture shows the region of interest, or else the whole sensor, binned or resized to `shape`."""
    region = message.roi
    height, width = region.height or message.height, region.width or message.width
    scale_x = shape[1] / width if width else 1 / (message.binning_x or 1)
    scale_y = shape[0] / height if height else 1 / (message.binning_y or 1)
    cx, cy = sensor.cx - region.x_offset, sensor.cy - region.y_offset
    return Camera(sensor.fx * scale_x, sensor.fy * scale_y, cx * scale_x, cy * scale_y, recorded)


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
