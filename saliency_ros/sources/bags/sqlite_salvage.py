"""Finds the messages in a .db3 file that is cut off.

SQLite moves the upper pages of a growing table towards the file's end, so it may not find rows that are still
there. The pages with the rows themselves say what they are, and are found by looking at each.
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from saliency_ros.errors import FrameError

_TABLE_LEAF = 13
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0}  # by serial type; 8 and 9 stand for 0 and 1


class Cell(NamedTuple):
    """A row of the table `messages`."""

    topic: int
    time_ns: int
    size: int
    head: bytes  # the part of the message that is in the row's own page
    next_page: int


class Pages:
    """A database as numbered pages."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header = file.read(32)
        self._size = int.from_bytes(header[16:18], "big")
        self._size = 65536 if self._size == 1 else max(self._size, 512)
        self._count = path.stat().st_size // self._size
        self.is_whole = self._count >= int.from_bytes(header[28:32], "big")

    def messages(self) -> Iterator[tuple[Cell, int, int]]:
        """Yield each message with its page and its place in that."""
        with self._path.open("rb") as file:
            for number in range(2, self._count + 1):
                page = self._page(file, number)
                for place in range(int.from_bytes(page[3:5], "big") if page[0] == _TABLE_LEAF else 0):
                    if cell := _message_cell(page, place):
                        yield cell, number, place

    def read(self, number: int, place: int) -> bytes:
        """Return a message, from its cell and the chain of pages that continues it."""
        with self._path.open("rb") as file:
            cell = _message_cell(self._page(file, number), place)
            assert cell
            pieces, following = [cell.head], cell.next_page
            for _ in range(-((len(cell.head) - cell.size) // (self._size - 4))):
                if not 0 < following <= self._count:
                    raise FrameError("the message is cut off")
                page = self._page(file, following)
                pieces.append(page[4:])
                following = int.from_bytes(page[:4], "big")
        return b"".join(pieces)[: cell.size]

    def _page(self, file: BinaryIO, number: int) -> bytes:
        file.seek((number - 1) * self._size)
        return file.read(self._size)


def _message_cell(page: bytes, place: int) -> Cell | None:
    """Decode a row of (null, integer, integer, blob), which no other table of a bag has."""
    try:
        (at,) = struct.unpack_from(">H", page, 8 + 2 * place)
        payload, at = _varint(page, at)
        start = _varint(page, at)[1]
        header_size, at = _varint(page, start)
        kinds = []
        while at < start + header_size:
            kind, at = _varint(page, at)
            kinds.append(kind)
        row_id, *integers, blob = kinds
        if row_id or len(integers) != 2 or blob < 12 or blob % 2 or payload > 1 << 31:
            return None
        values = []
        for kind in integers:
            values.append(
                int.from_bytes(page[at : at + _INTEGER_BYTES[kind]], "big", signed=True) + (kind == 9)
            )
            at += _INTEGER_BYTES[kind]
    except (struct.error, IndexError, KeyError, ValueError):
        return None
    stop = start + _local_bytes(payload, len(page))
    return Cell(
        values[0], values[1], (blob - 12) // 2, page[at:stop], int.from_bytes(page[stop : stop + 4], "big")
    )


def _local_bytes(payload: int, page_size: int) -> int:
    """How much of a row stays in its own page, by the rule of SQLite's file format."""
    most, least = page_size - 35, (page_size - 12) * 32 // 255 - 23
    filling = least + (payload - least) % (page_size - 4)
    return payload if payload <= most else filling if filling <= most else least


def _varint(page: bytes, at: int) -> tuple[int, int]:
    value = 0
    for stop in range(at + 1, at + 9):
        value = value << 7 | page[stop - 1] & 127
        if page[stop - 1] < 128:
            return value, stop
    return value << 8 | page[at + 8], at + 9
