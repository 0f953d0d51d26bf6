"""Bags as other people's recorders write them."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from saliency_ros.messages.images import encode_image
from saliency_ros.messages.kit import COMPRESSED_IMAGE, MessageKit
from saliency_ros.messages.typestore import bag_kit, typestore
from support.inputs import noise

CompressionType = pytest.importorskip("mcap.writer", reason="needs the test extra").CompressionType
McapWriter = pytest.importorskip("mcap.writer", reason="needs the test extra").Writer

KIT = bag_kit()
ROS1 = get_typestore(Stores.ROS1_NOETIC)
ROS1_KIT = MessageKit(ROS1.types, lambda data: data)
START_NS, PERIOD_NS = 1_600_000_000_123_456_789, 100_000_000


def stamp(index):
    return START_NS + index * PERIOD_NS


def picture(index):
    return noise(150, 200, index)


def ros1_header(stamp_ns):
    return ROS1.types["std_msgs/msg/Header"](7, KIT.header(stamp_ns).stamp, "camera")


def camera(count, topic="/front/image_raw", *, ros1=False, compressed=False, first=0):
    """Return (topic, log time, message) for each picture."""
    kit, header = (ROS1_KIT, ros1_header) if ros1 else (KIT, KIT.header)

    def message(index):
        if not compressed:
            return encode_image(kit, header(stamp(index)), picture(index), "rgb8")
        data = cv2.imencode(".png", picture(index)[..., ::-1])[1].ravel()
        return kit.types[COMPRESSED_IMAGE](header(stamp(index)), "rgb8; png compressed bgr8", data)

    return [(topic, stamp(index) + 5_000_000, message(index)) for index in range(first, first + count)]


def _fill(writer, messages, store, serialise):
    with writer:
        connections = {}
        for topic, time_ns, message in sorted(messages, key=lambda logged: logged[1]):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=store)
            writer.write(connections[topic], time_ns, serialise(message, message.__msgtype__))
    return Path(writer.path)


def write_ros2(path, messages, storage="SQLITE3", compression=None):
    writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
    if compression:
        writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    return _fill(writer, messages, typestore(), typestore().serialize_cdr)


def write_ros1(path, messages, compression=None, store=ROS1):
    writer = rosbag1.Writer(path)
    writer.chunk_threshold = 100_000
    if compression:
        writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
    return _fill(writer, messages, store, store.serialize_ros1)


def write_mcap(path, messages, compression="ZSTD", **options):
    """With the reference writer of the format, and without definitions."""
    with path.open("wb") as file:
        writer = McapWriter(file, compression=CompressionType[compression], **options)
        writer.start("ros2", "test")
        kind = messages[0][2].__msgtype__
        channel = writer.register_channel(messages[0][0], "cdr", writer.register_schema(kind, "", b""))
        for _, time_ns, message in messages:
            writer.add_message(channel, time_ns, bytes(typestore().serialize_cdr(message, kind)), time_ns)
        writer.finish()
    return path


def assert_holds_pictures(source, count):
    frames = [entry.load() for entry in source.select(range(count))]
    assert [frame.stamp_ns for frame in frames] == [stamp(index) for index in range(count)]
    assert all(np.array_equal(frame.rgb, picture(index)) for index, frame in enumerate(frames))
