"""KITTI's object set: unrelated stills with boxes."""

import itertools
from functools import partial
from pathlib import Path

from saliency_ros.arrays import Shape
from saliency_ros.frame import Labels
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import Folder, Still, holding, list_pictures
from saliency_ros.sources.formats.kitti_text import CLASSES, parse_object, read_camera
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import parse_lines

LAYOUT = "training/image_2/NAME.png with training/label_2/NAME.txt"


def find(path: Path) -> list[Path]:
    return holding(path, "image_2", "label_2")


def read(root: Path, options: InputOptions) -> Source:
    stills = []
    for picture in list_pictures(root / "image_2"):
        files = label, calibration = [
            root / folder / f"{picture.stem}.txt" for folder in ("label_2", "calib")
        ]
        camera = partial(read_camera, [calibration], "P2")
        stills.append(Still("kitti_object", picture, partial(_read_labels, label), files, camera))
    source = Folder("KITTI object", root, stills, options)
    source.classes = CLASSES
    return source


def _read_labels(path: Path, _shape: Shape) -> Labels:
    ids = map(str, itertools.count())
    return tuple(filter(None, parse_lines(path, lambda words: parse_object(words, next(ids)))))
