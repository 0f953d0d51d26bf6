"""Writes any input as a ROS 2 bag."""

import logging
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from pathlib import Path

from rosbags.interfaces import Connection
from rosbags.rosbag2 import Writer

from saliency_ros.errors import FrameError, InputError, OutputError
from saliency_ros.frame import Frame, LabelImage
from saliency_ros.messages.calibration import encode_camera
from saliency_ros.messages.detections import encode_detections
from saliency_ros.messages.images import encode_image
from saliency_ros.messages.kit import STRING, Message
from saliency_ros.messages.typestore import bag_kit, typestore
from saliency_ros.parallel import ordered_map
from saliency_ros.sources import bag_layout as layout
from saliency_ros.sources.base import Entry, Source

_log = logging.getLogger(__name__)


def write_bag(source: Source, bag: Path, *, jobs: int, on_frame: Callable[[], object]) -> int:
    """Write a version 8, SQLite bag, and return how many frames it holds.

    The bag appears, or replaces an earlier one, only once it is whole. See `check_bag_target`.
    """
    bag = bag.resolve()
    bag.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".convert-", dir=bag.parent) as scratch:
        draft = Path(scratch) / bag.name
        try:
            with Writer(draft, version=8) as writer:  # Humble cannot read version 9
                written = _write_frames(source, _Topics(writer), jobs, on_frame)
        except sqlite3.Error as error:
            raise OutputError(f"cannot write {bag}: {error}") from error
        if not written:
            raise InputError(f"{source.info} has no readable frame")
        if bag.exists():
            shutil.rmtree(bag)
        draft.rename(bag)
    return written


def check_bag_target(bag: Path, source: Source, *, overwrite: bool) -> None:
    """Refuse a path at which writing a bag would destroy anything that the user did not offer."""
    layout.check_bag_path(bag.resolve())
    if source.info.path and Path(source.info.path).is_relative_to(bag.resolve()):
        raise OutputError(f"{bag} holds the input; choose another path")
    if not bag.exists() or (bag.is_dir() and not any(bag.iterdir())):
        return
    is_bag = (bag / "metadata.yaml").is_file() and all(
        file.name == "metadata.yaml" or file.suffix in (".db3", ".mcap") for file in bag.iterdir()
    )
    if not is_bag:
        raise OutputError(f"{bag} exists and is not just a bag; choose another path")
    if not overwrite:
        raise OutputError(f"{bag} exists; choose another path, or pass --overwrite to replace it")


class _Topics:
    """Opens each topic with its first message, so that the bag lists no empty one."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._connections: dict[str, Connection] = {}

    def write(self, topic: str, time_ns: int, message: Message) -> None:
        kind = message.__msgtype__
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(topic, kind, typestore=typestore())
        self._writer.write(self._connections[topic], time_ns, typestore().serialize_cdr(message, kind))


def _write_frames(source: Source, topics: _Topics, jobs: int, on_frame: Callable[[], object]) -> int:
    text = bag_kit().types[STRING]
    written, time_ns, unplaced = 0, 0, []
    for entry, frame in ordered_map(_load, source.entries(), jobs):
        names = (entry.sequence, entry.name, source.info.synthetic)
        if isinstance(frame, FrameError):
            _log.warning("skipped frame %s: %s", entry.name, frame)
            unplaced.append(layout.FrameInfo(*names, skipped=str(frame)))
        else:
            coding = frame.labels.coding.name if isinstance(frame.labels, LabelImage) else None
            # Log times rise strictly, which keeps the order. Skipped frames sit before the next good one.
            time_ns = max(time_ns + len(unplaced) + 1, frame.stamp_ns)
            for back, info in enumerate([layout.FrameInfo(*names, coding), *reversed(unplaced)]):
                topics.write(layout.FRAME_INFO_TOPIC, time_ns - back, text(data=info.to_json()))
            for topic, message in _messages(frame).items():
                topics.write(topic, time_ns, message)
            written, unplaced = written + 1, []
        on_frame()
    for later, info in enumerate(unplaced, start=1):
        topics.write(layout.FRAME_INFO_TOPIC, time_ns + later, text(data=info.to_json()))
    return written


def _load(entry: Entry) -> tuple[Entry, Frame | FrameError]:
    try:
        return entry, entry.load()
    except FrameError as error:
        return entry, error


def _messages(frame: Frame) -> dict[str, Message]:
    kit = bag_kit()
    header = kit.header(frame.stamp_ns)
    messages = {layout.IMAGE_TOPIC: encode_image(kit, header, frame.rgb, "rgb8")}
    if isinstance(frame.labels, LabelImage):
        messages[layout.INSTANCES_TOPIC] = encode_image(kit, header, frame.labels.values, "mono16")
    elif frame.labels is not None:
        messages[layout.DETECTIONS_TOPIC] = encode_detections(kit, header, frame.labels)
    if frame.camera:
        messages[layout.CAMERA_INFO_TOPIC] = encode_camera(kit, header, frame.camera, frame.rgb.shape[:2])
    return messages
