"""MCAP files, with the profile of ROS 2 or ROS 1."""

import struct
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from saliency_ros.sources.bags.chunked import Chunk, ChunkedFile, Record, read_data
from saliency_ros.sources.bags.storage import Channel

_FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _MESSAGE_INDEX = range(2, 8)
_MESSAGE_HEADER = struct.Struct("<HIQQ")  # channel, sequence number, log time, time of publishing


class McapFile(ChunkedFile):
    """A record is a code, a length and data."""

    MAGIC = b"\x89MCAP0\r\n"

    def __init__(self, path: Path) -> None:
        self._schemas: dict[int, tuple[str, str]] = {}
        super().__init__(path)

    def next_record(self, stream: BinaryIO) -> Record:
        offset = stream.tell()
        code, size = struct.unpack("<BQ", stream.read(9))
        if not code:
            raise ValueError("zeros where a record should begin")
        return Record(code, offset, offset + 9, offset + 9 + size)

    def take(self, stream: BinaryIO, record: Record, block: int | None) -> None:
        if record.code == _MESSAGE and block is not None:
            channel, _, time_ns, _ = _MESSAGE_HEADER.unpack(stream.read(_MESSAGE_HEADER.size))
            self.note(channel, time_ns, block, record.offset)
        elif record.code == _CHUNK:
            (checksum,) = struct.unpack("<24xI", stream.read(28))
            compression = _text(stream)
            (size,) = struct.unpack("<Q", stream.read(8))
            self.chunks.append(Chunk(self.path, stream.tell(), size, compression, checksum))
        elif record.code == _MESSAGE_INDEX:
            data = read_data(stream, record)
            channel, size = struct.unpack_from("<HI", data)
            self.add_index(channel, struct.iter_unpack("<QQ", data[6 : 6 + size]))
        elif record.code == _SCHEMA:
            fields = BytesIO(read_data(stream, record))
            (number,) = struct.unpack("<H", fields.read(2))
            kind, language, definition = (_text(fields) for _ in range(3))
            self._schemas[number] = kind, definition if language in ("ros1msg", "ros2msg") else ""
        elif record.code == _CHANNEL:
            fields = BytesIO(read_data(stream, record))
            number, schema = struct.unpack("<HH", fields.read(4))
            topic, encoding = _text(fields), _text(fields)
            kind, definition = self._schemas.get(schema, ("", ""))
            is_ros = encoding in ("cdr", "ros1")
            self.channels[number] = Channel(
                topic, kind if is_ros else encoding, encoding == "ros1", definition
            )
        elif record.code == _FOOTER:
            self.has_ending = True

    def message_in(self, data: bytes) -> memoryview:
        return memoryview(data)[_MESSAGE_HEADER.size :]


def _text(stream: BinaryIO) -> str:
    (size,) = struct.unpack("<I", stream.read(4))
    return stream.read(min(size, 1 << 24)).decode(errors="replace")
