"""What differs between rclpy's message classes and those of rosbags."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import NDArray

Message: TypeAlias = Any

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
DETECTIONS = "vision_msgs/msg/Detection2DArray"
STRING = "std_msgs/msg/String"

OPTICAL_FRAME = "camera_optical_frame"
NS_PER_S = 1_000_000_000


@dataclass(frozen=True)
class MessageKit:
    """Makes messages. Pass plain `int` and `float`: rclpy silently corrupts NumPy scalars."""

    types: Mapping[str, Any]  # classes by names such as `sensor_msgs/msg/Image`
    sequence: Callable[[NDArray[Any]], Any]  # a flat array as the library wants a field such as `uint8[]`

    def header(self, stamp_ns: int, frame_id: str = OPTICAL_FRAME) -> Message:
        """Return a std_msgs/Header."""
        sec, nanosec = divmod(stamp_ns, NS_PER_S)
        stamp = self.types["builtin_interfaces/msg/Time"](sec=sec, nanosec=nanosec)
        return self.types["std_msgs/msg/Header"](stamp=stamp, frame_id=frame_id)


def stamp_of(message: Message) -> int:
    """Return the stamp in a message's header, in nanoseconds."""
    stamp = message.header.stamp
    return int(stamp.sec) * NS_PER_S + int(stamp.nanosec)
