"""The nodes: the only place that imports rclpy."""

from importlib.util import find_spec

from saliency_ros.errors import NodeError


def has_vision_msgs() -> bool:
    """Whether boxes can be received and sent."""
    return find_spec("vision_msgs") is not None


def require_ros(user: str, *, vision_msgs: bool = False) -> None:
    """Fail with advice if ROS 2 is not there."""
    if find_spec("rclpy") is None:
        raise NodeError(f"{user} needs ROS 2: source it, or run `make setup`; `saliency evaluate` needs none")
    if vision_msgs and not has_vision_msgs():
        raise NodeError(f"{user} needs vision_msgs: install ros-<distro>-vision-msgs, or run `make setup`")
