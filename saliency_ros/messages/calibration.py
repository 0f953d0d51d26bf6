"""sensor_msgs/CameraInfo to a Camera and back."""

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.camera import Camera
from saliency_ros.messages.kit import CAMERA_INFO, Message, MessageKit


def decode_camera(message: Message) -> Camera | None:
    """Return the intrinsics of the published picture, or None for an uncalibrated camera."""
    fx, _, cx, _, fy, cy, *_ = map(float, message.k if hasattr(message, "k") else message.K)  # ROS 1: K
    if not (fx > 0 and fy > 0):
        return None
    binning_x, binning_y = message.binning_x or 1, message.binning_y or 1
    return Camera(
        fx=fx / binning_x,
        fy=fy / binning_y,
        cx=(cx - message.roi.x_offset) / binning_x,
        cy=(cy - message.roi.y_offset) / binning_y,
    )


def encode_camera(kit: MessageKit, header: Message, camera: Camera, shape: Shape) -> Message:
    """Return the calibration of a rectified picture."""
    intrinsics = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]], np.float64)
    region = kit.types["sensor_msgs/msg/RegionOfInterest"]
    return kit.types[CAMERA_INFO](
        header=header,
        height=shape[0],
        width=shape[1],
        distortion_model="plumb_bob",
        d=np.zeros(5),
        k=intrinsics.reshape(-1),
        r=np.eye(3).reshape(-1),
        p=np.column_stack([intrinsics, np.zeros(3)]).reshape(-1),
        binning_x=0,
        binning_y=0,
        roi=region(x_offset=0, y_offset=0, height=0, width=0, do_rectify=False),
    )
