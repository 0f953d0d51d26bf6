"""Reads a bag that `convert` wrote."""

import itertools
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import apsw
from rosbags.rosbag2 import Reader, ReaderError
from rosbags.serde import SerdeError

from saliency_ros.errors import FrameError, InputError
from saliency_ros.frame import Frame, LabelImage, Labels
from saliency_ros.labels import LABEL_CODINGS
from saliency_ros.messages.calibration import decode_camera
from saliency_ros.messages.detections import decode_detections
from saliency_ros.messages.images import decode_labels, decode_rgb
from saliency_ros.messages.kit import CAMERA_INFO, DETECTIONS, IMAGE, STRING, Message, stamp_of
from saliency_ros.messages.typestore import typestore
from saliency_ros.sources import bag_layout as layout
from saliency_ros.sources.base import Entry, SourceInfo, fingerprint_files

_TYPES = {
    layout.FRAME_INFO_TOPIC: STRING,
    layout.IMAGE_TOPIC: IMAGE,
    layout.INSTANCES_TOPIC: IMAGE,
    layout.DETECTIONS_TOPIC: DETECTIONS,
    layout.CAMERA_INFO_TOPIC: CAMERA_INFO,
}


class Bag:
    """The frames of a bag, in which all messages of one frame are logged at one time."""

    def __init__(self, path: Path) -> None:
        layout.check_bag_path(path)
        self._path = path
        records = [_frame_info(messages) for messages in self._read([layout.FRAME_INFO_TOPIC])]
        fingerprint = fingerprint_files(sorted(path.iterdir()) if path.is_dir() else [path])
        synthetic = any(record.synthetic for record in records)
        self.info = SourceInfo("bag", str(path), len(records), fingerprint, synthetic)

    def entries(self) -> Iterator[Entry]:
        for messages in self._read(list(_TYPES)):
            if layout.FRAME_INFO_TOPIC in messages:
                record = _frame_info(messages)
                yield Entry(record.sequence, record.name, partial(_load, record, messages))

    def _read(self, topics: list[str]) -> Iterator[dict[str, bytes]]:
        try:
            with Reader(self._path) as reader:
                if layout.FRAME_INFO_TOPIC not in reader.topics:
                    raise InputError(
                        f"{self._path} was not written by `saliency convert`: it lacks "
                        f"{layout.FRAME_INFO_TOPIC}; its topics: {', '.join(reader.topics) or 'none'}"
                    )
                wanted = [connection for connection in reader.connections if connection.topic in topics]
                for _, logged in itertools.groupby(reader.messages(wanted), key=lambda message: message[1]):
                    yield {connection.topic: data for connection, _, data in logged}
        except (ReaderError, apsw.Error, FileNotFoundError) as error:
            raise InputError(f"cannot read the bag {self._path}: {error}") from error


def _message(messages: Mapping[str, bytes], topic: str) -> Message:
    if topic not in messages:
        raise FrameError(f"the bag has no message on {topic} for this frame")
    try:
        return typestore().deserialize_cdr(messages[topic], _TYPES[topic])
    except SerdeError as error:
        raise FrameError(f"the message on {topic} is damaged: {error}") from error


def _frame_info(messages: Mapping[str, bytes]) -> layout.FrameInfo:
    return layout.FrameInfo.from_json(_message(messages, layout.FRAME_INFO_TOPIC).data)


def _load(record: layout.FrameInfo, messages: Mapping[str, bytes]) -> Frame:
    if record.skipped:
        raise FrameError(record.skipped)
    image = _message(messages, layout.IMAGE_TOPIC)
    labels: Labels | None = None
    if record.label_encoding:
        values = decode_labels(_message(messages, layout.INSTANCES_TOPIC))
        labels = LabelImage(values, LABEL_CODINGS[record.label_encoding])
    elif layout.DETECTIONS_TOPIC in messages:
        labels = decode_detections(_message(messages, layout.DETECTIONS_TOPIC))
    calibrated = layout.CAMERA_INFO_TOPIC in messages
    camera = decode_camera(_message(messages, layout.CAMERA_INFO_TOPIC)) if calibrated else None
    return Frame(decode_rgb(image), stamp_of(image), labels, camera)
