"""Writes any input as a ROS 2 bag."""

import dataclasses
import logging
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from rosbags.interfaces import Connection
from rosbags.rosbag2 import StoragePlugin, Writer

from saliency_ros.attention.layers import paint_layers
from saliency_ros.errors import FrameError, InputError, OutputError
from saliency_ros.frame import Frame, LabelImage
from saliency_ros.messages.calibration import encode_camera
from saliency_ros.messages.detections import encode_detections
from saliency_ros.messages.images import encode_image
from saliency_ros.messages.kit import STRING, Message
from saliency_ros.messages.typestore import bag_kit, typestore
from saliency_ros.outputs import protect_inputs, scratch_folder
from saliency_ros.parallel import ordered_map
from saliency_ros.sources.bags import layout
from saliency_ros.sources.base import DEFAULT_PERIOD_NS, Entry, Source

_log = logging.getLogger(__name__)
_STORAGE_OF_SUFFIX = {".db3": "sqlite3", ".mcap": "mcap"}


def check_bag_target(bag: Path, source: Source, *, overwrite: bool) -> None:
    """Refuse a path at which writing a bag would destroy anything that the user did not offer."""
    # rosbags hands the path to SQLite as a URI, in which these would name another file.
    if any(character in str(bag.resolve()) for character in "?#%"):
        raise OutputError(f"{bag}: a bag's path must not contain ?, # or %")
    protect_inputs(source.files, [bag])
    if bag.suffix in _STORAGE_OF_SUFFIX and (bag.resolve().parent / "metadata.yaml").exists():
        raise OutputError(f"{bag} would become part of the bag in its folder; choose another path")
    if not bag.exists() or (bag.is_dir() and not any(bag.iterdir())):
        return
    files = [file for file in bag.iterdir() if file.name != "metadata.yaml"] if bag.is_dir() else [bag]
    is_bag = (bag.is_file() or (bag / "metadata.yaml").is_file()) and all(
        f.suffix in _STORAGE_OF_SUFFIX for f in files
    )
    if not is_bag:
        raise OutputError(f"{bag} exists and is not just a bag; choose another path")
    if not overwrite:
        raise OutputError(f"{bag} exists; choose another path, or pass --overwrite to replace it")


def write_bag(
    source: Source, bag: Path, *, storage: str | None, jobs: int, on_frame: Callable[[], object]
) -> int:
    """Write a version 8 bag, and return how many frames it holds.

    A path that ends in .db3 or .mcap gives that one file. The bag appears, or replaces an earlier one, only
    once it is whole.
    """
    bag, implied = bag.resolve(), _STORAGE_OF_SUFFIX.get(bag.suffix)
    if bag.suffix == ".bag" or (storage and implied and storage != implied):
        raise OutputError(f"{bag.name} does not name a ROS 2 bag in {storage or 'sqlite3'}; drop its suffix")
    plugin = StoragePlugin[(storage or implied or "sqlite3").upper()]
    bag.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(bag.parent) as scratch:
        draft = scratch / (bag.stem if implied else bag.name)
        try:
            with Writer(draft, version=8, storage_plugin=plugin) as writer:  # Humble cannot read version 9
                written = _write_frames(source, _Topics(writer), jobs, on_frame)
        except sqlite3.Error as error:
            raise OutputError(f"cannot write {bag}: {error}") from error
        if not written:
            raise InputError(f"{source.info} has no readable frame")
        if bag.is_dir():
            shutil.rmtree(bag)
        (draft / bag.name if implied else draft).replace(bag)
    return written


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

    def write_record(self, time_ns: int, record: layout.FrameInfo) -> None:
        self.write(layout.FRAME_INFO_TOPIC, time_ns, bag_kit().types[STRING](data=record.to_json()))


def _write_frames(source: Source, topics: _Topics, jobs: int, on_frame: Callable[[], object]) -> int:
    traits = {trait: getattr(source.info, trait) for trait in layout.TRAITS}
    written = time_ns = offset_ns = 0
    unplaced: list[layout.FrameInfo] = []
    for entry, frame in ordered_map(_load, source.entries(), jobs):
        record = layout.FrameInfo(entry.sequence, entry.name, traits)
        if isinstance(frame, FrameError):
            _log.warning("skipped frame %s: %s", entry.name, frame)
            unplaced.append(dataclasses.replace(record, skipped=str(frame)))
        else:
            # Log times keep the order: they are the stamps, shifted where those do not rise.
            if frame.stamp_ns + offset_ns <= time_ns + len(unplaced):
                offset_ns = time_ns + DEFAULT_PERIOD_NS - frame.stamp_ns
            time_ns = frame.stamp_ns + offset_ns
            for before, earlier in enumerate(
                [*unplaced, _describe_labels(record, frame)], start=-len(unplaced)
            ):
                topics.write_record(time_ns + before, earlier)
            for topic, message in _messages(frame):
                topics.write(topic, time_ns, message)
            written, unplaced = written + 1, []
        on_frame()
    for later, record in enumerate(unplaced, start=1):
        topics.write_record(time_ns + later, record)
    return written


def _load(entry: Entry) -> tuple[Entry, Frame | FrameError]:
    try:
        return entry, entry.load()
    except FrameError as error:
        return entry, error


def _describe_labels(record: layout.FrameInfo, frame: Frame) -> layout.FrameInfo:
    if isinstance(frame.labels, LabelImage):
        coding = frame.labels.coding
        classes = {str(class_id): name for class_id, name in coding.classes.items()}
        return dataclasses.replace(record, label_encoding=coding.name, classes=classes)
    if frame.labels is None:
        return record
    objects = [
        {name: getattr(d, name) for name in layout.OBJECT_FIELDS}
        | {"box": dataclasses.astuple(d.box), "mask": bool(d.mask)}
        for d in frame.labels
    ]
    return dataclasses.replace(record, objects=objects)


def _messages(frame: Frame) -> Iterator[tuple[str, Message]]:
    kit, shape = bag_kit(), frame.rgb.shape[:2]
    header = kit.header(frame.stamp_ns)
    if frame.camera:
        yield layout.CAMERA_INFO_TOPIC, encode_camera(kit, header, frame.camera, shape)
    if isinstance(frame.labels, LabelImage):
        yield layout.INSTANCES_TOPIC, encode_image(kit, header, frame.labels.values, "mono16")
    elif frame.labels is not None:
        if any(detection.mask for detection in frame.labels):
            for layer in paint_layers(frame.labels, shape):
                yield layout.INSTANCES_TOPIC, encode_image(kit, header, layer, "mono16")
        boxes = [detection for detection in frame.labels if not detection.is_group]
        yield layout.DETECTIONS_TOPIC, encode_detections(kit, header, boxes)
    # Last, so that a bag that is cut off has no picture without its labels.
    yield layout.IMAGE_TOPIC, encode_image(kit, header, frame.rgb, "rgb8")
