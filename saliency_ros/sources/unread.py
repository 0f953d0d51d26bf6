"""Names the files in an input's folder that look like frames or labels, and that its source does not read."""

import os
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from saliency_ros.paths import RESULTS_FOLDER
from saliency_ros.pictures import OWN_MARK, PICTURE_SUFFIXES
from saliency_ros.sources.formats import video

_SUFFIXES = {
    "picture": (
        *PICTURE_SUFFIXES, ".heic", ".heif", ".avif", ".gif", ".jxl", ".jfif", ".jpe", ".j2k", ".mpo", ".pbm",
        ".pfm", ".exr", ".hdr", ".tga", ".dng", ".raw", ".cr2", ".cr3", ".nef", ".arw", ".raf", ".orf",
    ),
    "clip": (
        *video.SUFFIXES, ".h264", ".h265", ".264", ".265", ".hevc", ".mts", ".m2ts", ".flv", ".3gp", ".ogv",
        ".mjpeg", ".mjpg", ".mxf", ".asf", ".vob", ".y4m", ".seq", ".svo", ".svo2",
    ),
    "bag": (".bag", ".db3", ".mcap", ".active", ".zstd"),
    "label file": (".txt", ".csv", ".tsv", ".xml", ".json", ".jsonl", ".ndjson", ".odgt", ".vbb"),
}  # fmt: skip
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
_TABLES = (".txt", ".csv", ".tsv")
_ROW_OF_NUMBERS = re.compile(rb"(?:^|[ \t,;])(?:-?[\d.]+(?:e-?\d+)?[ \t,;]+){3}-?[\d.]+", re.MULTILINE)
_NO_LABELS = re.compile(r"readme|licen[cs]e|calib|oxts$|velodyne", re.IGNORECASE)  # a table, or its folder
_OWN_WEIGHTS = b'"saliency_ros weights"'
_RUN_RECORD = "run.json"

_MAX_UNREAD_ENTRIES, _MAX_FOLDERS = 100_000, 5_000
_OPENED_PER_FOLDER = 8  # of each ending; if any of these counts, so do the rest
_HEAD_BYTES = 1024
_EXAMPLES = 3


def unread_notes(root: Path, read: Iterable[Path]) -> list[str]:
    """Return a line for each kind of file under `root` that is not among `read`."""
    if not root.is_dir():
        return []
    walk = _Walk(read)
    counts: Counter[str] = Counter()
    groups = defaultdict(list)
    for folder, suffix, names in walk.unread(str(root)):
        if names := _foreign(folder, suffix, names):
            counts[_KINDS[suffix]] += len(names)
            groups[_KINDS[suffix]].append([os.path.relpath(Path(folder, n), root) for n in names[:_EXAMPLES]])
    notes = [
        f"Not read: {'at least ' * walk.was_cut_short}{counts[kind]} {kind}{'s' * (counts[kind] > 1)} "
        f"({_examples(groups[kind], counts[kind])})."
        for kind in _SUFFIXES
        if counts[kind]
    ]
    return notes + [f"{root} is too large to search all of it for unread files."] * walk.was_cut_short


class _Walk:
    """Goes through the nearest folders first, follows links, and leaves out hidden files and results."""

    def __init__(self, read: Iterable[Path]) -> None:
        self.was_cut_short = False
        self._entries_left = _MAX_UNREAD_ENTRIES
        self._read = defaultdict(set)
        real_path = cache(os.path.realpath)
        for folder, name in map(os.path.split, read):
            self._read[real_path(folder)].add(name)

    def unread(self, root: str) -> Iterator[tuple[str, str, list[str]]]:
        """Yield a folder, an ending, and the names that have it."""
        waiting, visited = deque([root]), set()
        while waiting and not self.was_cut_short:
            folder = waiting.popleft()
            real = os.path.realpath(folder)
            if real in visited or (folder != root and Path(root).is_relative_to(real)):
                continue
            visited.add(real)
            inner, by_suffix = self._list(folder, self._read[real])
            if _RUN_RECORD not in by_suffix.get(".json", ()) or folder == root or self._read[real]:
                waiting += sorted(inner)
                yield from ((folder, suffix, sorted(names)) for suffix, names in sorted(by_suffix.items()))
            self.was_cut_short |= len(visited) >= _MAX_FOLDERS and bool(waiting)

    def _list(self, folder: str, read: set[str]) -> tuple[list[str], dict[str, list[str]]]:
        inner, by_suffix = [], defaultdict(list)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name in read or entry.name.startswith(".") or entry.name == RESULTS_FOLDER:
                    continue
                if not self._entries_left:
                    self.was_cut_short = True
                    break
                self._entries_left -= 1
                with suppress(OSError):  # a link that leads in a circle
                    if entry.is_dir():
                        inner.append(entry.path)
                    elif (suffix := Path(entry.name).suffix.lower()) in _KINDS and entry.is_file():
                        by_suffix[suffix].append(entry.name)
        return inner, by_suffix


def _foreign(folder: str, suffix: str, names: list[str]) -> list[str]:
    """Leave out what we wrote ourselves, and text that is no table of objects."""
    if suffix in _TABLES:
        is_sensor = any(map(_NO_LABELS.match, Path(folder).parts[-2:]))
        names = [] if is_sensor else [name for name in names if not _NO_LABELS.match(name)]
    opened = [name for name in names[:_OPENED_PER_FOLDER] if _looks_foreign(Path(folder, name), suffix)]
    return opened and opened + names[_OPENED_PER_FOLDER:]


def _looks_foreign(path: Path, suffix: str) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return True
    if suffix in _TABLES:
        return bool(_ROW_OF_NUMBERS.search(head)) or not head.strip()  # an empty one says "no object"
    return OWN_MARK not in head and _OWN_WEIGHTS not in head


def _examples(groups: list[list[str]], count: int) -> str:
    """Take them from different folders and endings where there are several."""
    names = [group[at] for at in range(_EXAMPLES) for group in groups if at < len(group)][:_EXAMPLES]
    shown = [name if name.isprintable() else ascii(name) for name in names]
    return ", ".join(shown + ["..."] * (count > len(names)))
