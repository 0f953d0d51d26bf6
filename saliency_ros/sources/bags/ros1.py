"""ROS 1's .bag files, format 2.0."""

import struct
from pathlib import Path
from typing import BinaryIO

from saliency_ros.messages.kit import NS_PER_S
from saliency_ros.sources.bags.chunked import OUTSIDE_CHUNKS, Chunk, ChunkedFile, Record, read_data
from saliency_ros.sources.bags.storage import MAX_RECORD_BYTES, Channel

_MESSAGE, _BAG_HEADER, _INDEX, _CHUNK, _CHUNK_INFO, _CONNECTION = range(2, 8)
_MAX_HEADER_BYTES = 1 << 20


class Ros1File(ChunkedFile):
    """A record is a header of named fields, and data."""

    MAGIC = b"#ROSBAG V2.0\n"

    def __init__(self, path: Path) -> None:
        self._chunks_to_come = 0
        super().__init__(path)

    def next_record(self, stream: BinaryIO) -> Record:
        offset = stream.tell()
        fields = _fields(stream.read(min(_integer(stream.read(4)), _MAX_HEADER_BYTES)))
        size = _integer(stream.read(4))
        return Record(fields[b"op"][0], offset, stream.tell(), stream.tell() + size, fields)

    def take(self, stream: BinaryIO, record: Record, block: int | None) -> None:
        fields = record.fields or {}
        # Every message is in a chunk; one that seems not to be follows the header of an unclosed one.
        if record.code == _MESSAGE and block is not None and block != OUTSIDE_CHUNKS:
            sec, nanosec = struct.unpack("<II", fields[b"time"])
            self.note(_integer(fields[b"conn"]), sec * NS_PER_S + nanosec, block, record.offset)
        elif record.code == _CHUNK:
            # The recorder fills in a chunk's size only when it closes that chunk.
            size = record.stop - record.start or MAX_RECORD_BYTES
            compression = fields[b"compression"].decode().replace("none", "")
            self.chunks.append(Chunk(self.path, record.start, size, compression))
        elif record.code == _INDEX:
            entries = struct.iter_unpack("<III", read_data(stream, record))
            self.add_index(
                _integer(fields[b"conn"]), ((s * NS_PER_S + ns, offset) for s, ns, offset in entries)
            )
        elif record.code == _CONNECTION:
            details = _fields(read_data(stream, record))
            texts = (fields[b"topic"], details[b"type"], details[b"message_definition"])
            topic, kind, definition = (text.decode(errors="replace") for text in texts)
            self.channels[_integer(fields[b"conn"])] = Channel(topic, kind, True, definition)
        elif record.code == _BAG_HEADER:
            self._chunks_to_come = _integer(fields[b"chunk_count"])
        elif record.code == _CHUNK_INFO:
            self._chunks_to_come -= 1
            self.has_ending = self._chunks_to_come == 0

    def message_in(self, data: bytes) -> bytes:
        return data


def _integer(data: bytes) -> int:
    number: int = struct.unpack("<I", data)[0]
    return number


def _fields(data: bytes) -> dict[bytes, bytes]:
    fields, at = {}, 0
    while at < len(data):
        stop = at + 4 + _integer(data[at : at + 4])
        name, value = data[at + 4 : stop].split(b"=", 1)
        fields[name], at = value, stop
    return fields
