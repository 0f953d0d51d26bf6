"""The message types with which bags are written, and read where they carry no definitions."""

from functools import cache

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from saliency_ros.messages.definitions import VISION_MSGS
from saliency_ros.messages.kit import MessageKit


@cache
def typestore() -> Typestore:
    """Return ROS 2's common types and vision_msgs."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, fields in VISION_MSGS.items():
        store.register(get_types_from_msg("\n".join(fields), f"vision_msgs/msg/{name}"))
    return store


def bag_kit() -> MessageKit:
    """Return the kit that makes messages for rosbags."""
    return MessageKit(typestore().types, lambda data: data)
