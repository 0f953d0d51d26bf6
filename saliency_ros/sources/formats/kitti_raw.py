"""KITTI's raw drives: the left colour camera with its true times, and no labels."""

import re
from datetime import datetime, timezone
from pathlib import Path

from saliency_ros.errors import FrameError
from saliency_ros.sources.base import Source, in_natural_order
from saliency_ros.sources.folder import Folder, Still, list_pictures, with_ending_as_saved
from saliency_ros.sources.formats.kitti_text import FPS, read_camera
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import read_text

LAYOUT = "[DATE/][DRIVE/]image_02/data/NUMBER.png with image_02/timestamps.txt"
_TIMES = "timestamps.txt"
_TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ \tT]+(\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?")


def find(path: Path) -> list[Path]:
    return [path] if _streams(path) else []


def read(root: Path, options: InputOptions) -> Source:
    stills: list[Still] = []
    notes = []
    for stream in _streams(root):
        drive = _read_stream(stream)
        stills += drive
        numbers = [int(still.picture.stem) for still in drive if still.picture.stem.isdecimal()]
        if numbers and (lost := numbers[-1] - numbers[0] + 1 - len(numbers)) > 0:
            notes.append(f"{stream.parent.name} has a gap: {lost} of its frames are missing.")
    return Folder("KITTI raw", root, stills, options, fps=FPS, notes=notes)


def _streams(path: Path) -> list[Path]:
    found = [path, *(stream for depth in range(3) for stream in path.glob("*/" * depth + "image_02"))]
    return in_natural_order(
        s for s in found if with_ending_as_saved(s / _TIMES).is_file() and (s / "data").is_dir()
    )


def _read_stream(stream: Path) -> list[Still]:
    pictures, times = list_pictures(stream / "data"), with_ending_as_saved(stream / _TIMES)
    lines = [_parse_time(times, number, line) for number, line in enumerate(read_text(times).split("\n"))]
    # Line n belongs to frame n, and a blank one marks lost data. With a time for each picture, blank lines
    # either stand for the missing pictures or are stray, and both come to the same.
    stamps = [stamp for stamp in lines if stamp is not None]
    by_number = dict(enumerate(lines))
    paired = (
        list(stamps)
        if len(stamps) == len(pictures)
        else [by_number.get(int(picture.stem)) if picture.stem.isdecimal() else None for picture in pictures]
    )
    calibrations = [with_ending_as_saved(folder / "calib_cam_to_cam.txt") for folder in stream.parents[:2]]
    is_rectified = not stream.parent.name.endswith("_extract")
    camera = read_camera(calibrations, f"P_rect_{stream.name[-2:]}") if is_rectified else None
    return [
        Still(
            stream.parent.name,
            picture,
            files=(times, *calibrations),
            read_camera=lambda: camera,
            stamp_ns=stamp_ns or 0,
            fault=f"{times} has no time for it" if stamp_ns is None else None,
        )
        for picture, stamp_ns in zip(pictures, paired, strict=True)
    ]


def _parse_time(path: Path, index: int, line: str) -> int | None:
    """The times have no zone, and are read as UTC."""
    if not line.strip():
        return None
    try:
        if match := _TIME.fullmatch(line.strip()):
            whole = datetime.fromisoformat(f"{match[1]} {match[2]}").replace(tzinfo=timezone.utc)
            return int(whole.timestamp()) * 10**9 + int((match[3] or "").ljust(9, "0"))
    except ValueError:
        pass
    raise FrameError(
        f"{path}, line {index + 1}: {line[:40]!r} is not a time like 2011-09-26 13:02:44.330000001"
    )
