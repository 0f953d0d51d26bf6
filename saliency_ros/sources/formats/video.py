"""A video file, read by OpenCV's FFmpeg."""

import threading
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from saliency_ros.arrays import check_frame_size
from saliency_ros.errors import FrameError, InputError, naming
from saliency_ros.frame import Frame
from saliency_ros.sources.base import (
    DEFAULT_PERIOD_NS,
    FIRST_STAMP_NS,
    Entry,
    Source,
    SourceInfo,
    fingerprint_files,
)
from saliency_ros.sources.options import InputOptions

SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".ts", ".wmv")
LAYOUT = f"a file that ends in one of {' '.join(SUFFIXES)}"
# Other containers only estimate the number of frames from their duration.
_COUNTING = (".mp4", ".m4v", ".mov", ".avi")
_ESTIMATE_SLACK = 0.9
_IDLE_DECODERS = 3


def find(path: Path) -> list[Path]:
    return [path] if path.suffix.lower() in SUFFIXES and path.is_file() else []


def read(root: Path, options: InputOptions) -> Source:
    return _Video(root, options.fps)


class _Video(Source):
    def __init__(self, path: Path, fps: float) -> None:
        self._path, self._fps = path, fps
        self._idle: list[tuple[int, cv2.VideoCapture]] = []  # with the number of the frame that comes next
        self._lock = threading.Lock()
        capture = self._open()
        with naming(path):
            check_frame_size(
                int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT)), int(capture.get(cv2.CAP_PROP_FRAME_WIDTH))
            )
        promised = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        capture.set(cv2.CAP_PROP_FORMAT, -1)  # packets only, which counts frames without decoding them
        count = sum(1 for _ in iter(capture.grab, False))
        if not count:
            raise InputError(f"{path} holds no frame")
        is_cut_off = count < promised * (1 if path.suffix.lower() in _COUNTING else _ESTIMATE_SLACK)
        notes = [f"{path.name} is cut off after {count} of {promised:.0f} frames."] if is_cut_off else []
        self.files = [path]
        fingerprint = fingerprint_files(self.files)
        self.info = SourceInfo(
            "video", str(path), count, fingerprint, consecutive=True, partial=is_cut_off, notes=notes
        )

    def select(self, indices: Iterable[int]) -> Iterator[Entry]:
        # Seeking is not exact in every codec, so frames that are not wanted are decoded and dropped.
        capture, position = None, 0
        for index in indices:
            if capture is None:
                position, capture = self._borrow(index)
            for _ in range(position, index):
                capture.grab()
            position = index + 1
            yield Entry.of(self._path.stem, f"{index:06d}", partial(_frame, *self._read(capture, index)))
        if capture is not None:
            with self._lock:
                self._idle = [*self._idle, (position, capture)][-_IDLE_DECODERS:]

    def _borrow(self, index: int) -> tuple[int, cv2.VideoCapture]:
        """Go on with an earlier decoder, so that a worker does not begin each share at the video's start."""
        with self._lock:
            nearest = max(
                (idle for idle in self._idle if idle[0] <= index), key=lambda idle: idle[0], default=None
            )
            self._idle = [idle for idle in self._idle if idle is not nearest]
        return nearest or (0, self._open())

    def _read(self, capture: cv2.VideoCapture, index: int) -> tuple["cv2.typing.MatLike | None", int]:
        is_read, bgr = capture.read()
        time_ns = round(capture.get(cv2.CAP_PROP_POS_MSEC) * 1e6)
        if self._fps or time_ns <= 0:
            fps = self._fps or capture.get(cv2.CAP_PROP_FPS)
            time_ns = round(index * (1e9 / fps if fps else DEFAULT_PERIOD_NS))
        return bgr if is_read else None, time_ns

    def _open(self) -> cv2.VideoCapture:
        capture = cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG)
        if not capture.isOpened():
            raise InputError(f"{self._path} is not a video that OpenCV reads, or is cut off before its index")
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # OpenCV 4.11 ignores a rotation unless it is asked
        return capture


def _frame(bgr: "cv2.typing.MatLike | None", time_ns: int) -> Frame:
    if bgr is None:
        raise FrameError("the video's frame cannot be decoded")
    return Frame(np.asarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), np.uint8), FIRST_STAMP_NS + time_ns)
