"""Maps that another program made, as files named after their frames."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map, Rgb, Shape, check_frame_size, checked_map
from saliency_ros.errors import FrameError, InputError, naming
from saliency_ros.models.densities import DENSITIES, PLAIN, kind_of, scaled_to_peak
from saliency_ros.pictures import PICTURE_SUFFIXES, decode_picture
from saliency_ros.sources.base import Entry, SourceInfo, fingerprint_files

_SUFFIXES = (".npy", ".png", *sorted(PICTURE_SUFFIXES - {".png"}))
_GREY_TOLERANCE = 3  # JPEG's rounding
_PROBES = 9
_FAINT = 0.01  # of the full scale; a density that was resized or rounded no longer sums to 1, but is fainter

_current_entry: ContextVar[Entry] = ContextVar("entry")


@contextmanager
def reading(entry: Entry) -> Iterator[None]:
    """Tell saved maps which frame the models are shown, since priors and mixes pass on only its picture."""
    token = _current_entry.set(entry)
    try:
        yield
    finally:
        _current_entry.reset(token)


def frame_file(folder: Path, entry: Entry, *, by_sequence: bool) -> Path:
    """Return where a frame's map belongs, without a suffix. No name can lead out of the folder."""
    names = [*entry.sequence.split("/") * by_sequence, entry.name.replace("/", "_")]
    return folder.joinpath(*(name.replace("\0", "_") if name.strip(".") else "_" for name in names))


@dataclass(frozen=True)
class SavedMaps:
    """FOLDER/[SEQUENCE/]FRAME as a grey picture of 8 or 16 bits, or as .npy of the `kind` that all share."""

    name: str
    folder: Path
    needs_sequence: bool
    fingerprint: str
    kind: str
    history_frames = 0

    @classmethod
    def open(cls, name: str, folder: Path, info: SourceInfo) -> "SavedMaps":
        """Check the folder of maps for an input."""
        files = files_in(folder)
        if not files:
            raise InputError(f"--maps {name}: {folder} is not a folder with pictures or .npy files")
        return cls(name, folder.resolve(), info.names_repeat, fingerprint_files(files), _usual_kind(files))

    def __call__(self, rgb: Rgb) -> Map:
        """Serve as a model, within `reading`."""
        return self.read(_current_entry.get(), rgb.shape[:2])

    @property
    def identity(self) -> dict[str, str]:
        """What tells these maps from others in run.json."""
        return {"folder": str(self.folder), "files": self.fingerprint, "values": self.kind}

    def files(self) -> list[Path]:
        """Return the files that may be read."""
        return files_in(self.folder)

    def read(self, entry: Entry, shape: Shape) -> Map:
        """Return a frame's map, resized to the frame."""
        stems = [frame_file(self.folder, entry, by_sequence=nested) for nested in (True, self.needs_sequence)]
        paths = (
            Path(f"{stem}{case}")
            for stem in stems
            for suffix in _SUFFIXES
            for case in (suffix, suffix.upper())
        )
        path = next(filter(Path.is_file, paths), None)
        if path is None:
            raise FrameError(f"{self.name} has no map {stems[-1]}.png or .npy")
        with naming(path):
            saliency = _to_unit_range(_read(path), self.kind)
        if saliency.shape != shape:
            mode = cv2.INTER_AREA if saliency.shape[1] > shape[1] else cv2.INTER_LINEAR
            saliency = np.minimum(cv2.resize(saliency, shape[::-1], interpolation=mode), np.float32(1))
        return saliency


def files_in(folder: Path) -> list[Path]:
    """Return what may be a map in a folder."""
    paths = {*folder.rglob("*"), *folder.glob("*/*")}  # the first pattern enters no linked sequence
    return sorted(path for path in paths if path.suffix.lower() in _SUFFIXES)


def _usual_kind(files: list[Path]) -> str:
    """A plain map may be faint too, so only a folder in which all are holds densities."""
    kinds: Counter[str] = Counter()
    for path in files[:: len(files) // _PROBES + 1]:
        with suppress(FrameError, OSError):
            samples = _read(path)
            if samples.any():
                is_faint = 0 < samples.max() < _FAINT * _full_scale(samples)
                kinds[DENSITIES if is_faint else kind_of(samples)] += 1
    return PLAIN if PLAIN in kinds else max(kinds, key=kinds.__getitem__, default=PLAIN)


def _full_scale(samples: NDArray[Any]) -> int:
    return int(np.iinfo(samples.dtype).max) if samples.dtype in (np.uint8, np.uint16) else 1


def _read(path: Path) -> NDArray[Any]:
    if path.suffix.lower() != ".npy":
        samples = decode_picture(path.read_bytes(), upright=True)
        if samples.ndim == 3 and np.ptp(samples, axis=2).max() > _GREY_TOLERANCE:
            raise FrameError("a map must be grey, and this is in colour")
        return samples[..., 1] if samples.ndim == 3 else samples
    try:
        samples = np.load(path, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise FrameError("not a whole NumPy array of numbers") from error
    samples = samples if samples.ndim == 2 else samples.squeeze()
    if samples.ndim != 2 or samples.dtype.kind not in "biuf":
        raise FrameError(
            f"a map needs numbers in two dimensions, not {samples.dtype} of shape {samples.shape}"
        )
    check_frame_size(*samples.shape)
    return np.asarray(samples)


def _to_unit_range(samples: NDArray[Any], kind: str) -> Map:
    own_kind = kind_of(samples)
    if own_kind not in (kind, PLAIN):
        raise FrameError(f"its folder mixes {own_kind} with {kind}; save all maps alike")
    if own_kind != PLAIN or kind == DENSITIES:
        return checked_map(scaled_to_peak(samples, kind))
    return checked_map(np.asarray(samples, np.float32) / np.float32(_full_scale(samples)))
