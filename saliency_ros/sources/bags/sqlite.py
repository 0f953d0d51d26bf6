"""ROS 2's .db3 files."""

import sqlite3
from contextlib import closing
from pathlib import Path

from saliency_ros.errors import FrameError, InputError
from saliency_ros.sources.bags.storage import Channel, Storage


class SqliteFile(Storage):
    """A message is located by its row."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # A recorder that was killed leaves its last messages in a log, which an immutable file ignores.
        mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
        self._uri = f"{path.as_uri()}?{mode}"
        try:
            with closing(self._connect()) as database:
                self._read_topics(database)
                self._read_index(database)
        except sqlite3.Error as error:
            raise InputError(f"{path} is not a readable bag: {error}") from error

    def read(self, block: int, _offset: int) -> bytes:
        try:
            with closing(self._connect()) as database:
                data: bytes = database.execute("SELECT data FROM messages WHERE id = ?", (block,)).fetchone()[
                    0
                ]
        except sqlite3.Error as error:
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
        with self.path.open("rb") as file:
            header = file.read(32)
        page_bytes = int.from_bytes(header[16:18], "big")
        promised_bytes = (65536 if page_bytes == 1 else page_bytes) * int.from_bytes(header[28:32], "big")
        self.is_whole = self.path.stat().st_size >= promised_bytes
        try:
            for row, number, time_ns in database.execute(
                "SELECT id, topic_id, timestamp FROM messages ORDER BY id"
            ):
                self.index[number].extend((time_ns, row, 0))
        except sqlite3.DatabaseError:
            self.is_whole = False
