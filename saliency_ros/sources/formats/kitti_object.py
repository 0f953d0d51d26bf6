"""KITTI's object set: unrelated stills with boxes."""

import itertools
from contextlib import suppress
from functools import partial
from pathlib import Path

from saliency_ros.arrays import Shape
from saliency_ros.errors import FrameError
from saliency_ros.frame import Labels
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import Folder, Still, holding, list_pictures, with_ending_as_saved
from saliency_ros.sources.formats.kitti_text import CLASSES, parse_object, read_camera
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import numbers, parse_lines

LAYOUT = "training/image_2/NAME.png with training/label_2/NAME.txt"


def find(path: Path) -> list[Path]:
    return holding(path, "image_2", "label_2")


def read(root: Path, options: InputOptions) -> Source:
    stills = []
    for picture in list_pictures(root / "image_2"):
        files = label, calibration = [
            with_ending_as_saved(root / folder / f"{picture.stem}.txt") for folder in ("label_2", "calib")
        ]
        camera = partial(read_camera, [calibration], "P2")
        stills.append(Still("kitti_object", picture, partial(_read_labels, label), files, camera))
    source = Folder("KITTI object", root, stills, options)
    source.classes, source.has_scores = CLASSES, any(_has_scores(still.files[0]) for still in stills)
    return source


def _has_scores(path: Path) -> bool:
    with suppress(FrameError):  # which is reported with its frame
        return any(parse_lines(path, lambda words: len(words) == 16 and numbers(words[15:])[0] > 0))
    return False


def _read_labels(path: Path, _shape: Shape) -> Labels:
    ids = map(str, itertools.count())
    return tuple(filter(None, parse_lines(path, lambda words: parse_object(words, next(ids)))))
