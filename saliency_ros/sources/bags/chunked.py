"""What MCAP and ROS 1 files share: messages in compressed chunks, each followed by its index."""

import bz2
import struct
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple
from zlib import crc32

import lz4.frame
import zstandard

from saliency_ros.errors import FrameError, InputError
from saliency_ros.sources.bags.storage import MAX_RECORD_BYTES, Storage

MALFORMED = (struct.error, ValueError, KeyError, IndexError, OverflowError)
OUTSIDE_CHUNKS = -1


class Record(NamedTuple):
    """Where a record lies. `fields` is the header of a ROS 1 record."""

    code: int
    offset: int
    start: int  # of its data
    stop: int  # which is past the end of a file that is cut off
    fields: dict[bytes, bytes] | None = None


@dataclass(eq=False)
class Chunk:
    """Where a chunk's records lie, and which channels its index names."""

    path: Path
    start: int
    size: int
    compression: str
    checksum: int = 0
    channels: set[int] = field(default_factory=set)


class ChunkedFile(Storage):
    """A message is located by its chunk, and by its record's offset in that.

    The file is walked from the front and not from its summary, so a cut-off one is read in the same way. Only
    chunks that lack their index, or bring a channel that no summary describes, are opened for that.
    """

    MAGIC: bytes

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.chunks: list[Chunk] = []
        self.has_ending = False
        with path.open("rb") as file:
            if file.read(len(self.MAGIC)) != self.MAGIC:
                raise InputError(f"{path} is not a bag: it does not begin as its suffix promises")
            self._walk(file, path.stat().st_size, OUTSIDE_CHUNKS)
        self.is_whole &= self.has_ending
        for number, chunk in enumerate(self.chunks):
            # The index of the last chunk may itself be cut off.
            if not chunk.channels or (number == len(self.chunks) - 1 and not self.is_whole):
                for channel in chunk.channels:
                    while self.index[channel][-2:-1].tolist() == [number]:
                        del self.index[channel][-3:]
                self._walk_chunk(number, number)
            elif not chunk.channels <= self.channels.keys():
                self._walk_chunk(number, None)

    def read(self, block: int, offset: int) -> bytes | memoryview:
        chunk = None if block == OUTSIDE_CHUNKS else self.chunks[block]
        in_file = chunk is None or not (chunk.compression or chunk.checksum)
        try:
            with self.path.open("rb") if chunk is None or in_file else BytesIO(_unpack(chunk)) as stream:
                stream.seek(offset + (chunk.start if chunk and in_file else 0))
                record = self.next_record(stream)
                return self.message_in(read_data(stream, record))
        except (*MALFORMED, OSError) as error:
            raise FrameError(f"the message is damaged or cut off: {error}") from error

    @abstractmethod
    def next_record(self, stream: BinaryIO) -> Record:
        """Read a record's header."""

    @abstractmethod
    def take(self, stream: BinaryIO, record: Record, block: int | None) -> None:
        """Note what a record says. A message is indexed as part of `block`, unless that is None."""

    @abstractmethod
    def message_in(self, data: bytes) -> bytes | memoryview:
        """Return the message in the data of its record."""

    def add_index(self, channel: int, entries: Iterator[tuple[int, int]]) -> None:
        """Note the log times and offsets of a channel's messages in the last chunk."""
        self.chunks[-1].channels.add(channel)
        for time_ns, offset in entries:
            self.note(channel, time_ns, len(self.chunks) - 1, offset)

    def _walk(self, stream: BinaryIO, end: int, block: int | None) -> None:
        try:
            while stream.tell() < end and not (block == OUTSIDE_CHUNKS and self.has_ending):
                record = self.next_record(stream)
                is_cut = record.stop > end
                self.take(stream, record, None if is_cut else block)
                self.is_whole &= not is_cut
                stream.seek(min(record.stop, end))
        except MALFORMED:
            self.is_whole = False

    def _walk_chunk(self, number: int, block: int | None) -> None:
        try:
            content = _unpack(self.chunks[number])
        except FrameError:
            self.is_whole = False
            return
        self._walk(BytesIO(content), len(content), block)


def read_data(stream: BinaryIO, record: Record) -> bytes:
    """Return the data of a record whose header has just been read."""
    size = record.stop - record.start
    if size > MAX_RECORD_BYTES or len(data := stream.read(size)) < size:
        raise ValueError(f"a record lacks some of its {size} bytes")
    return data


@lru_cache(maxsize=8)
def _unpack(chunk: Chunk) -> bytes:
    """Return as much of a chunk's records as is there."""
    with chunk.path.open("rb") as file:
        file.seek(chunk.start)
        content = file.read(min(chunk.size, MAX_RECORD_BYTES))
    is_complete = len(content) == chunk.size
    try:
        if chunk.compression == "zstd":
            with zstandard.ZstdDecompressor().stream_reader(content) as reader:
                content = b"".join(
                    piece for _ in range(MAX_RECORD_BYTES >> 23) if (piece := reader.read(1 << 23))
                )
        elif chunk.compression == "lz4":
            content = lz4.frame.LZ4FrameDecompressor().decompress(content, MAX_RECORD_BYTES)
        elif chunk.compression == "bz2":
            content = bz2.BZ2Decompressor().decompress(content, MAX_RECORD_BYTES)
        elif chunk.compression:
            raise FrameError(f"the bag's compression {chunk.compression!r} is unknown")
    except (zstandard.ZstdError, RuntimeError, OSError) as error:
        raise FrameError(f"a chunk of the bag is damaged: {error}") from error
    if is_complete and chunk.checksum and crc32(content) != chunk.checksum:
        raise FrameError("a chunk of the bag is damaged: its checksum is wrong")
    return content
