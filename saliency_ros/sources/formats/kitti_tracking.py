"""KITTI's tracking set: sequences with boxes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeAlias

from saliency_ros.arrays import Shape
from saliency_ros.errors import FrameError
from saliency_ros.frame import Detection, Labels, any_score
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import (
    Folder,
    Still,
    holding,
    list_pictures,
    subfolders,
    with_ending_as_saved,
)
from saliency_ros.sources.formats.kitti_text import CLASSES, FPS, parse_object, read_camera
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import parse_lines, whole_number

LAYOUT = "training/image_02/SEQUENCE/NUMBER.png with training/label_02/SEQUENCE.txt"
PICTURES = "image_02"

ReadLabels: TypeAlias = Callable[[int, Shape], Labels]  # of a frame, by its number


def find(path: Path) -> list[Path]:
    return holding(path, PICTURES, "label_02")


def read(root: Path, options: InputOptions) -> Source:
    stills: list[Still] = []
    has_scores = False
    for folder in subfolders(root / PICTURES):
        label = with_ending_as_saved(root / "label_02" / f"{folder.name}.txt")
        by_frame = _read_sequence(label) if label.exists() else {}
        stills += sequence_stills(folder, label, partial(_of_frame, by_frame) if label.exists() else None)
        has_scores = has_scores or any(map(any_score, by_frame.values()))
    source = Folder("KITTI tracking", root, stills, options, fps=FPS)
    source.classes, source.has_scores = CLASSES, has_scores
    return source


def sequence_stills(folder: Path, label: Path, read_labels: ReadLabels | None) -> Iterator[Still]:
    """Yield the frames of one folder under `PICTURES`."""
    calibration = with_ending_as_saved(folder.parent.parent / "calib" / f"{folder.name}.txt")
    camera = read_camera([calibration], "P2")
    for picture in list_pictures(folder):
        if not picture.stem.isdecimal():
            yield Still(folder.name, picture, fault="its name is not a frame number")
            continue
        number = int(picture.stem)
        labels = partial(read_labels, number) if read_labels else None
        own_label = label_image_of(label, number) if label.is_dir() else label
        yield Still(folder.name, picture, labels, (own_label, calibration), lambda: camera, number=number)


def label_image_of(folder: Path, number: int) -> Path:
    """Return the file of a frame in a sequence's folder of label images."""
    return with_ending_as_saved(folder / f"{number:06d}.png")


def _of_frame(by_frame: dict[int, list[Detection]], number: int, _shape: Shape) -> Labels:
    return tuple(by_frame.get(number, ()))


def _read_sequence(path: Path) -> dict[int, list[Detection]]:
    def parse(words: list[str]) -> tuple[int, Detection | None]:
        if len(words) not in (17, 18):
            raise FrameError(f"a tracked object has 17 columns, not {len(words)}")
        return whole_number(words[0]), parse_object(words[2:], str(whole_number(words[1])))

    by_frame = defaultdict(list)
    for number, detection in parse_lines(path, parse):
        if detection:
            by_frame[number].append(detection)
    return by_frame
