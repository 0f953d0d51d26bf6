"""ROS 2's .db3 files."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from saliency_ros.errors import FrameError, InputError
from saliency_ros.sources.bags.sqlite_salvage import Pages
from saliency_ros.sources.bags.storage import Channel, Storage


class SqliteFile(Storage):
    """A message is located by its row or, in a file that is not whole, by its page and cell."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # A recorder that was killed leaves its last messages in a log, which an immutable file ignores.
        self._has_log = Path(f"{path}-wal").exists()
        self._uri = path.as_uri() + ("?mode=ro" if self._has_log else "?immutable=1")
        self._pages = Pages(path)
        try:
            with closing(self._connect()) as database:
                self._read_topics(database)
                self._read_index(database)
        except (sqlite3.Error, UnicodeError, TypeError) as error:
            raise InputError(f"{path} is not a readable bag: {error}") from error

    def read(self, block: int, offset: int) -> bytes:
        if not self.is_whole:
            return self._pages.read(block, offset)
        try:
            with closing(self._connect()) as database:
                row = database.execute("SELECT data FROM messages WHERE id = ?", (block,)).fetchone()
            data: bytes = row[0]
        except (sqlite3.Error, TypeError) as error:
            raise FrameError(f"the message is damaged or cut off: {error}") from error
        return data

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._uri, uri=True)
        database.execute("PRAGMA writable_schema = ON")  # writes nothing, but lets a cut-off file open
        database.execute(f"PRAGMA mmap_size = {1 << 40}")  # a frame spans hundreds of pages
        return database

    def _read_topics(self, database: sqlite3.Connection) -> None:
        definitions = {}
        if database.execute("PRAGMA table_info(message_definitions)").fetchall():
            query = (
                "SELECT topic_type, encoded_message_definition FROM message_definitions "
                "WHERE encoding = 'ros2msg'"
            )
            definitions = dict(database.execute(query))
        for number, topic, kind in database.execute("SELECT id, name, type FROM topics"):
            self.channels[number] = Channel(topic, kind, False, definitions.get(kind, ""))

    def _read_index(self, database: sqlite3.Connection) -> None:
        if self._pages.is_whole or self._has_log:
            with suppress(sqlite3.DatabaseError):
                for row, channel, time_ns in database.execute("SELECT id, topic_id, timestamp FROM messages"):
                    self.note(channel, int(time_ns), row, 0)
                return
        self.is_whole = False
        self.index.clear()
        for cell, page, place in self._pages.messages():
            self.note(cell.topic, cell.time_ns, page, place)
