"""The message types with which bags are written, and read where they carry no definitions."""

from functools import cache

from rosbags.typesys import Stores, TypesysError, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from saliency_ros.errors import FrameError
from saliency_ros.messages.definitions import VISION_MSGS
from saliency_ros.messages.kit import MessageKit


@cache
def typestore() -> Typestore:
    """Return ROS 2's common types and vision_msgs."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, fields in VISION_MSGS.items():
        store.register(get_types_from_msg("\n".join(fields), f"vision_msgs/msg/{name}"))
    return store


@cache
def typestore_for(kind: str, definition: str, *, ros1: bool) -> Typestore:
    """Return the types with which to read a bag's messages: its own `definition` of `kind`, or else ours."""
    if not definition:
        return get_typestore(Stores.ROS1_NOETIC) if ros1 else typestore()
    store = get_typestore(Stores.EMPTY)
    try:
        defined = get_types_from_msg(definition, kind)
        time = "builtin_interfaces/msg/Time"  # which ROS 1 does not spell out
        store.register({time: typestore().fielddefs[time], **defined})
    except TypesysError as error:
        raise FrameError(f"the bag's definition of {kind} is malformed") from error
    return store


def bag_kit() -> MessageKit:
    """Return the kit that makes messages for rosbags."""
    return MessageKit(typestore().types, lambda data: data)
