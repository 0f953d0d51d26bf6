"""The files of one bag as topics of messages."""

import itertools
import struct
import weakref
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import yaml
import zstandard
from numpy.typing import NDArray
from rosbags.serde import SerdeError

from saliency_ros.errors import FrameError, InputError
from saliency_ros.messages.kit import DETECTIONS, NS_PER_S, Message
from saliency_ros.messages.typestore import typestore_for
from saliency_ros.outputs import scratch_folder
from saliency_ros.sources.bags.mcap import McapFile
from saliency_ros.sources.bags.ros1 import Ros1File
from saliency_ros.sources.bags.sqlite import SqliteFile
from saliency_ros.sources.bags.storage import MAX_RECORD_BYTES, Channel, Storage

_STORAGES: dict[str, Callable[[Path], Storage]] = {
    ".db3": SqliteFile,
    ".mcap": McapFile,
    ".bag": Ros1File,
    ".active": Ros1File,
}
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_MAX_SPLIT_GAP_NS = 60 * NS_PER_S
_NO_STAMP, _UNREAD = -(2**62), -(2**63)


class Topic:
    """A topic's messages, numbered in the order of their log times."""

    def __init__(self, channel: Channel, storages: Sequence[Storage], rows: NDArray[np.int64]) -> None:
        """`rows` has, for each message, the number of its storage, its log time and its place."""
        self.name = channel.topic
        self.kind = channel.kind if "/msg/" in channel.kind else channel.kind.replace("/", "/msg/")
        self._channel, self._storages = channel, storages
        self._rows = rows[np.argsort(rows[:, 1], kind="stable")]
        self.log_times_ns = np.ascontiguousarray(self._rows[:, 1])
        self._stamps_ns = np.full(len(rows), _UNREAD)

    def __len__(self) -> int:
        return len(self._rows)

    def message(self, number: int) -> Message:
        """Return a message, or raise FrameError."""
        # Of the types that we read, only the boxes have changed their layout between releases.
        definition = self._channel.definition if self.kind == DETECTIONS else ""
        store = typestore_for(self.kind, definition, ros1=self._channel.is_ros1)
        deserialise = store.deserialize_ros1 if self._channel.is_ros1 else store.deserialize_cdr
        try:
            return deserialise(self._data(number), self.kind)
        except (SerdeError, AssertionError, KeyError, IndexError, UnicodeError, struct.error) as error:
            old = ", or has a layout older than vision_msgs 4" * (self.kind == DETECTIONS and not definition)
            raise FrameError(f"the message on {self.name} is damaged{old}") from error

    def logged_at(self, time_ns: int) -> range:
        """Return the numbers of the messages with this log time."""
        return range(*np.searchsorted(self.log_times_ns, [time_ns, time_ns + 1]))

    def stamp_ns(self, number: int) -> int:
        """Return the stamp in a message's header, which is read only once."""
        if self._stamps_ns[number] == _UNREAD:
            self._stamps_ns[number] = self._read_stamp_ns(number)
        return int(self._stamps_ns[number])

    def stamps_ns(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the stamps of several messages."""
        for number in numbers[self._stamps_ns[numbers] == _UNREAD]:
            self.stamp_ns(number)
        return self._stamps_ns[numbers]

    def _read_stamp_ns(self, number: int) -> int:
        try:
            data = self._data(number)
            # Four bytes precede the stamp: a counter in ROS 1, and the byte order in ROS 2.
            sec, nanosec = struct.unpack_from("<iI" if self._channel.is_ros1 or data[1] else ">iI", data, 4)
        except (FrameError, IndexError, struct.error):
            return _NO_STAMP
        return int(sec * NS_PER_S + nanosec)

    def _data(self, number: int) -> bytes | memoryview:
        storage, _, block, offset = self._rows[number].tolist()
        data: bytes | memoryview = self._storages[storage].read(block, offset)
        if data[:4] != _ZSTD_MAGIC:  # metadata.yaml would say so too, but it may be lost
            return data
        try:
            if zstandard.frame_content_size(data) > MAX_RECORD_BYTES:
                raise FrameError(f"the message on {self.name} is larger than {MAX_RECORD_BYTES} bytes")
            return zstandard.decompress(data, MAX_RECORD_BYTES)
        except zstandard.ZstdError as error:
            raise FrameError(f"the message on {self.name} is damaged: {error}") from error


class Recording:
    """`faults` says which parts are cut off or missing."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.faults = [f"{name} is missing." for name in _missing_files(files)]
        storages, errors = [], []
        for file in files:
            try:
                storages.append(storage := _open(file))
                self.faults += [] if storage.is_whole else [f"{file.name} is cut off or damaged."]
            except InputError as error:
                errors.append(error)
            except PermissionError as error:
                errors.append(InputError(f"{error.filename} cannot be read: {error.strerror}"))
        if not storages:
            raise errors[0]
        self.faults += [f"{error}." for error in errors]

        self.is_one_recording = (files[0].parent / "metadata.yaml").exists() or _follow_each_other(storages)
        channels, rows = {}, defaultdict(list)
        for place, storage in enumerate(storages):
            for number, channel in storage.channels.items():
                if index := storage.index.pop(number, None):
                    channels[channel.topic] = channel
                    rows[channel.topic].append(np.insert(np.reshape(index, (-1, 3)), 0, place, axis=1))
        self.topics = {
            name: Topic(channels[name], storages, np.concatenate(rows[name])) for name in sorted(rows)
        }


def _follow_each_other(storages: Sequence[Storage]) -> bool:
    """Whether files can be the splits of one recording: each begins about where the one before it ends."""
    times = [
        np.concatenate([index[::3] for index in s.index.values()]) for s in storages if any(s.index.values())
    ]
    return all(
        np.median(later) > earlier.max() and later.min() < earlier.max() + _MAX_SPLIT_GAP_NS
        for earlier, later in itertools.pairwise(times)
    )


def _open(file: Path) -> Storage:
    if file.suffix != ".zstd":
        return _STORAGES[file.suffix.lower()](file)
    with ExitStack() as scratch:
        plain = scratch.enter_context(scratch_folder()) / file.stem
        try:
            with file.open("rb") as packed, plain.open("wb") as unpacked:
                zstandard.ZstdDecompressor().copy_stream(packed, unpacked)
        except zstandard.ZstdError as error:
            raise InputError(f"{file} is damaged: {error}") from error
        storage = _open(plain)
        weakref.finalize(storage, scratch.pop_all().close)
    return storage


def _missing_files(files: Sequence[Path]) -> list[str]:
    """Return what metadata.yaml lists and the folder lacks. Nothing else of it is needed."""
    try:
        metadata = yaml.safe_load((files[0].parent / "metadata.yaml").read_bytes())
        listed = [Path(name).name for name in metadata["rosbag2_bagfile_information"]["relative_file_paths"]]
    except (OSError, yaml.YAMLError, KeyError, TypeError):
        return []
    folder = files[0].parent
    return [
        name for name in listed if not any((folder / n).exists() for n in (name, name.removesuffix(".zstd")))
    ]
