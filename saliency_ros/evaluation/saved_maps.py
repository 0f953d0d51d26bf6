"""Maps that another program made, as files named after their frames."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map, Shape, check_frame_size
from saliency_ros.errors import FrameError, InputError, naming
from saliency_ros.pictures import PICTURE_SUFFIXES, decode_picture
from saliency_ros.sources.base import Entry, SourceInfo, fingerprint_files

_SUFFIXES = (".npy", ".png", *sorted(PICTURE_SUFFIXES - {".png"}))
_GREY_TOLERANCE = 3  # JPEG's rounding


def frame_file(folder: Path, entry: Entry, *, by_sequence: bool) -> Path:
    """Return where a frame's map belongs, without a suffix. No name can lead out of the folder."""
    names = [*entry.sequence.split("/") * by_sequence, entry.name.replace("/", "_")]
    return folder.joinpath(*(name.replace("\0", "_") if name.strip(".") else "_" for name in names))


@dataclass(frozen=True)
class SavedMaps:
    """FOLDER/[SEQUENCE/]FRAME as a grey picture of 8 or 16 bits, or as .npy with values from 0 to 1."""

    name: str
    folder: Path
    needs_sequence: bool
    fingerprint: str

    @classmethod
    def open(cls, name: str, folder: Path, info: SourceInfo) -> "SavedMaps":
        """Check the folder of maps for an input."""
        files = sorted(path for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES)
        if not files:
            raise InputError(f"--maps {name}: {folder} is not a folder with pictures or .npy files")
        return cls(name, folder.resolve(), info.names_repeat, fingerprint_files(files))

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
            saliency = _to_unit_range(_read(path))
        if saliency.shape != shape:
            mode = cv2.INTER_AREA if saliency.shape[1] > shape[1] else cv2.INTER_LINEAR
            saliency = np.minimum(cv2.resize(saliency, shape[::-1], interpolation=mode), np.float32(1))
        return saliency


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


def _to_unit_range(samples: NDArray[Any]) -> Map:
    full_scale = np.iinfo(samples.dtype).max if samples.dtype in (np.uint8, np.uint16) else 1
    saliency: Map = np.asarray(samples, np.float32) / np.float32(full_scale)
    if not 0 <= saliency.min() <= saliency.max() <= 1:
        raise FrameError(
            f"its values run from {saliency.min():g} to {saliency.max():g}; scale them to [0, 1]"
        )
    return np.abs(saliency, order="C")
