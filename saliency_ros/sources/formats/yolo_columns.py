"""What the numbers in a line of YOLO labels mean.

After the class, Ultralytics writes a box, an outline (an oriented box is one of four corners), or a box with
keypoints. A score and then a track id may follow; CVAT writes a track id alone. The count of numbers does not
tell these apart, so the set's description and all of its lines are asked.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.errors import FrameError, InputError, SettingError
from saliency_ros.sources.options import AUTO
from saliency_ros.sources.text import numbers, parse_lines

BOX = 4  # numbers
_OUTLINE, _TRACKED = "outline", "tracked"
_KEYPOINTS = re.compile(r"([1-9]\d{0,3})x([23])")
_MAX_SHARE = 1.9  # a box may overhang, but 2 is a keypoint's visibility, and more is in pixels
_SAMPLED_LINES = 100
_MOST = 0.8
_MARGIN = 1.1  # by which keypoints may pass their box, and that the picture
_FEW_CORNERS, _MAX_COMPARED_CORNERS = 6, 300


@dataclass(frozen=True)
class Columns:
    """How one set's lines are read."""

    keypoint_values: int = 0
    is_tracked: bool = False  # an even count of numbers ends in a score and a track id
    lone_is_score: bool = False  # a single further 0 or 1 is a score, and no track id
    has_scores: bool = False

    def split(self, values: list[float]) -> tuple[list[float], float | None]:
        """Return the numbers of the box or outline, and the score if there is one."""
        if len(values) < BOX:
            raise FrameError(f"expected class, x, y, width and height, not {len(values) + 1} columns")
        tail = _tail(values, self.keypoint_values, self.is_tracked)
        shares = values[: BOX if self.keypoint_values else len(values) - len(tail)]
        if max(map(abs, shares)) > _MAX_SHARE:
            raise FrameError("coordinates must be shares of the picture's size, not pixels or keypoints")
        if len(tail) == 1 and tail[0].is_integer() and not (self.lone_is_score and tail[0] in (0, 1)):
            return shares, None
        if tail and not (0 <= tail[0] <= 1 and all(track.is_integer() for track in tail[1:])):
            ending = " ".join(f"{value:g}" for value in tail)
            raise FrameError(f"it ends in {ending}, where only a score from 0 to 1 and a track id may follow")
        return shares, tail[0] if tail else None


def _tail(values: list[float], keypoint_values: int, is_tracked: bool) -> list[float]:
    """Return the numbers behind the shape."""
    if keypoint_values and len(values) > BOX:
        if not 0 <= len(values) - BOX - keypoint_values <= 2:
            raise FrameError(
                f"a box with this set's keypoints (kpt_shape) has {1 + BOX + keypoint_values} columns, "
                f"not {len(values) + 1}"
            )
        return values[BOX + keypoint_values :]
    if len(values) % 2:
        return values[-1:]
    ends_in_track = len(values) > BOX and values[-1].is_integer() and (is_tracked or values[-1] > 1)
    return values[-2:] if ends_in_track else []


def find_columns(files: Sequence[Path], asked: str, described: int | None) -> Columns:
    """Return the one reading that fits. `described` is the count of keypoint values that the set declares."""
    if match := _KEYPOINTS.fullmatch(asked):
        keypoint_values = int(match[1]) * int(match[2])
    elif asked == AUTO:
        keypoint_values = described or _undeclared_keypoints(files, is_described=described is not None)
    elif asked in (_OUTLINE, _TRACKED):
        keypoint_values = 0
    else:
        raise SettingError(f"--yolo-columns must be {_OUTLINE}, {_TRACKED} or such as 17x3, not {asked!r}")
    endings = _Endings(keypoint_values)
    for path in files:
        endings.add(path)
    is_tracked = endings.is_tracked() if asked == AUTO else asked == _TRACKED
    if len(endings.strange) > 1:
        raise InputError(
            f"{endings.strange[0]}: the last column is neither a score from 0 to 1 nor a track id; "
            "an oriented box must be given by its four corners"
        )
    has_scores = (
        endings.has_lone_score or endings.has_tracked_score or (is_tracked and endings.may_have_score)
    )
    return Columns(keypoint_values, is_tracked, endings.has_lone_score, has_scores)


def _lines(path: Path) -> list[list[str]]:
    with suppress(FrameError):  # which is reported with its frame
        return list(parse_lines(path, lambda words: words[1:]))
    return []


class _Endings:
    """What the last two numbers of all lines show."""

    def __init__(self, keypoint_values: int) -> None:
        self._keypoint_values = keypoint_values
        self.has_lone_score = self.has_tracked_score = self.may_have_score = False
        self.strange: list[Path] = []  # for each box with a further number of no known meaning
        self._has_track = self._has_corner = False
        self._undecided: Path | None = None

    def add(self, path: Path) -> None:
        ending_in_one = 0
        for words in _lines(path):
            further = len(words) - BOX - self._keypoint_values
            if further <= 0:
                continue
            try:
                before, last = numbers(words[-2:])
            except FrameError:
                continue
            if further % 2:
                self.has_lone_score |= 0 < last < 1
                self.strange += [path] * (further == 1 and not 0 < last < 1 and not last.is_integer())
            elif self._keypoint_values or (last > 1 and last.is_integer() and before <= 1):
                self._has_track = True
                self.has_tracked_score |= before > 0
            elif not last.is_integer():
                self._has_corner = True
            else:
                self.may_have_score |= before > 0
                # The first track, or a corner on the lower edge. No detector draws a mask of three corners.
                ending_in_one += words[-1] == "1" and 0 < before < 1 and further != 4
        self._has_corner |= ending_in_one > 1  # a track is in a frame once
        self._undecided = self._undecided or (path if ending_in_one else None)

    def is_tracked(self) -> bool:
        if self._undecided and self._has_track == self._has_corner:
            raise InputError(
                f"{self._undecided}: a line may end in a corner, or in a score and a track id; "
                f"choose one: `--yolo-columns {_OUTLINE}` or `--yolo-columns {_TRACKED}`"
            )
        return self._has_track and not self._has_corner


def _undeclared_keypoints(files: Sequence[Path], *, is_described: bool) -> int:
    """Return the count of keypoint values where the lines prove it, and refuse those that may have some."""
    lines = _sample(files)
    length = Counter(map(len, lines)).most_common(1)[0][0] if lines else 0
    # Lines with keypoints are equally long, but for a track id.
    if length < BOX + 2 or sum(abs(len(line) - length) <= 1 for line in lines) < _MOST * len(lines):
        return 0
    table = np.array([line for line in lines if len(line) == length])
    flags = table[:, BOX + 2 :: 3]
    if np.isin(flags, (0, 1, 2)).all() and (table[:, BOX + 2 : -1 : 3] == 2).any():
        return 3 * len(flags[0])  # no corner of an outline lies at 2
    ends_in_track = length % 2 == 0 and all(table[:, -1] % 1 == 0) and any(table[:, -1] > 1)
    corners = table[:, : length // 2 * 2 - 2 * ends_in_track].reshape(len(table), -1, 2)
    # A description without kpt_shape says "outlines", but may have been written for a detector's output.
    fitting = [
        f"`--yolo-columns {count}x{size}`"
        for size in ((3,) if is_described else (3, 2))
        if (count := (length - BOX - 2 * ends_in_track) // size) and _fits_keypoints(table, count, size)
    ]
    if fitting and _is_doubtful_outline(corners):
        raise InputError(
            f"the lines in {files[0].parent} may be outlines or boxes with keypoints, and no kpt_shape says; "
            f"choose one: `--yolo-columns {_OUTLINE}` or {' or '.join(fitting)}"
        )
    return 0


def _sample(files: Iterable[Path]) -> list[list[float]]:
    lines: list[list[float]] = []
    for path in files:
        for words in _lines(path)[: _SAMPLED_LINES - len(lines)]:
            with suppress(FrameError):
                lines.append(numbers(words))
        if len(lines) == _SAMPLED_LINES:
            break
    return lines


def _fits_keypoints(table: NDArray[np.float64], count: int, size: int) -> bool:
    """Tell whether the lines begin with a box in the picture, and go on with points in that box."""
    centres, halves = table[:, None, :2], table[:, None, 2:BOX] / 2
    points = table[:, BOX : BOX + count * size].reshape(len(table), count, size)[..., :2]
    is_given = (points > 0).any(axis=2)
    in_picture = (np.abs(centres - 0.5) + halves <= _MARGIN / 2).all(axis=2)
    in_box = (np.abs(points - centres) <= _MARGIN * halves).all(axis=2)
    return bool(in_picture.mean() >= _MOST and 2 * np.sum(in_box & is_given) > is_given.sum())


def _is_doubtful_outline(outlines: NDArray[np.float64]) -> bool:
    """Keypoints read as corners give a tangle or, if they are few, a dent. Any three give a triangle."""
    if outlines.shape[1] > _FEW_CORNERS:
        return 2 * sum(_crosses_itself(corners[:_MAX_COMPARED_CORNERS]) for corners in outlines) > len(
            outlines
        )
    return outlines.shape[1] == 3 or not all(map(cv2.isContourConvex, outlines.astype(np.float32)))


def _crosses_itself(corners: NDArray[np.float64]) -> bool:
    edges = np.roll(corners, -1, axis=0) - corners
    offsets = corners[None] - corners[:, None]
    sides = edges[:, None, 0] * offsets[..., 1] - edges[:, None, 1] * offsets[..., 0]  # of edge i, corner j
    parts = sides * np.roll(sides, -1, axis=1) < -1e-18  # the line of edge i parts the ends of edge j
    return bool((parts & parts.T).any())
