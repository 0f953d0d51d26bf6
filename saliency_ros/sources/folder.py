"""What all data sets of picture files share."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from saliency_ros.arrays import Rgb, Shape
from saliency_ros.bit_depth import BitDepth, SurveyedDepth
from saliency_ros.camera import Camera
from saliency_ros.errors import FrameError, InputError, naming
from saliency_ros.frame import Frame, LabelImage, Labels
from saliency_ros.labels import LabelCoding
from saliency_ros.pictures import (
    PICTURE_SUFFIXES,
    as_label_values,
    decode_picture,
    picture_shape,
    stored_to_rgb,
)
from saliency_ros.sources import base
from saliency_ros.sources.base import Annotated, Entry, Source, SourceInfo
from saliency_ros.sources.options import InputOptions


@dataclasses.dataclass(frozen=True, slots=True)
class Still:
    """One frame of a data set."""

    sequence: str
    picture: Path
    read_labels: Callable[[Shape], Labels] | None = None
    files: Sequence[Path] = ()  # that it depends on, beside the picture
    read_camera: Callable[[], Camera | None] | None = None
    stamp_ns: int | None = None
    number: int | None = None  # in its sequence, where frames may be missing
    fault: str | None = None  # why it must be skipped


class Folder(Source):
    """A list of stills. `fps` is the format's own frame rate, or 0 if its pictures are unrelated."""

    def __init__(
        self,
        kind: str,
        root: Path,
        stills: Sequence[Still],
        options: InputOptions,
        *,
        fps: float = 0,
        notes: Sequence[str] = (),
    ) -> None:
        if not stills:
            raise InputError(f"{root} has the layout of {kind}, but no picture")
        self._stills, fps = stills, options.fps or fps
        surveyed = SurveyedDepth(
            options.bit_depth, len(stills), lambda at, depth: _read_rgb(stills[at], depth)
        )
        self._depth = surveyed if fps else BitDepth(options.bit_depth)
        self._stamps_ns = list(
            _stamps(stills, round(1e9 / fps) if fps else base.DEFAULT_PERIOD_NS, bool(fps))
        )
        stems = Counter((still.sequence, still.picture.stem) for still in stills)
        self._names = [
            s.picture.stem if stems[s.sequence, s.picture.stem] == 1 else s.picture.name for s in stills
        ]
        if fps and stills[0].stamp_ns is None:
            notes = [*notes, f"The frames have no times of their own, and are stamped at {fps:g} Hz."]
        self.files = list(dict.fromkeys(file for still in stills for file in (still.picture, *still.files)))
        self.info = SourceInfo(
            kind,
            str(root),
            len(stills),
            base.fingerprint_files(self.files),
            labelled=any(still.read_labels for still in stills),
            consecutive=bool(fps),
            names_repeat=len(set(self._names)) < len(stills),
            notes=list(notes),
        )

    def select(self, indices: Iterable[int]) -> Iterator[Entry]:
        for index in indices:
            still = self._stills[index]
            load = partial(self._load, still, self._stamps_ns[index])
            yield Entry(
                still.sequence,
                self._names[index],
                load,
                partial(_load_labels, still),
                partial(load, labelled=False),
            )

    def _load(self, still: Still, stamp_ns: int, *, labelled: bool = True) -> Frame:
        rgb = _read_rgb(still, self._depth)
        labels = still.read_labels(rgb.shape[:2]) if labelled and still.read_labels else None
        return Frame(rgb, stamp_ns, labels, still.read_camera() if still.read_camera else None)


def list_pictures(folder: Path, pattern: str = "*") -> list[Path]:
    """Return the pictures in a folder, of any usual type and letter case."""
    return base.in_natural_order(p for p in folder.glob(pattern) if p.suffix.lower() in PICTURE_SUFFIXES)


def with_ending_as_saved(path: Path) -> Path:
    """Return the file with its ending in capitals if only that exists, and else `path`."""
    if path.exists():
        return path
    endings = (path.suffix.upper(), path.suffix.lower(), path.suffix.title())
    return next(filter(Path.exists, map(path.with_suffix, endings)), path)


def subfolders(folder: Path) -> list[Path]:
    """Return the folders in a folder."""
    return base.in_natural_order(path for path in folder.glob("*") if path.is_dir())


def holding(path: Path, *names: str) -> list[Path]:
    """Return the one of `path` and its `training` folder that holds all of `names`, if any."""
    splits = [split for split in (path, path / "training") if all((split / name).is_dir() for name in names)]
    return splits[:1]


def label_image_reader(path: Path, coding: LabelCoding) -> Callable[[Shape], Labels]:
    """Return the `read_labels` of a 16-bit label image."""

    def read(_shape: Shape) -> LabelImage:
        with naming(path):
            return LabelImage(as_label_values(decode_picture(path.read_bytes())), coding)

    return read


def _read_rgb(still: Still, depth: BitDepth) -> Rgb:
    with naming(still.picture):
        if still.fault:
            raise FrameError(still.fault)
        return stored_to_rgb(decode_picture(still.picture.read_bytes(), upright=True), depth)


def _load_labels(still: Still) -> Annotated:
    if still.fault:
        raise FrameError(still.fault)
    shape = picture_shape(still.picture, upright=True)
    return still.read_labels(shape) if still.read_labels else None, shape


def _stamps(stills: Sequence[Still], period_ns: int, consecutive: bool) -> Iterator[int]:
    start_ns = base.FIRST_STAMP_NS
    for _, sequence in itertools.groupby(stills, key=lambda still: still.sequence):
        for position, still in enumerate(sequence):
            stamp_ns = start_ns + period_ns * (position if still.number is None else still.number)
            yield stamp_ns if still.stamp_ns is None else still.stamp_ns
        start_ns = stamp_ns + (base.SEQUENCE_GAP_NS if consecutive else period_ns)
