"""The names of a detector's classes, as users and exporters write them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import yaml

from saliency_ros.errors import FrameError, SettingError
from saliency_ros.paths import user_path
from saliency_ros.sources.text import read_text

ClassNames: TypeAlias = str | os.PathLike[str] | Iterable[str] | Mapping[int, str]

HOW_TO_NAME = "pass --class-names with coco, the names in order with commas between them, or a file of them"
COCO = (
    "person", "bicycle", "car", "motorcycle", "airplane", "bus", "train", "truck", "boat", "traffic light",
    "fire hydrant", "stop sign", "parking meter", "bench", "bird", "cat", "dog", "horse", "sheep", "cow",
    "elephant", "bear", "zebra", "giraffe", "backpack", "umbrella", "handbag", "tie", "suitcase", "frisbee",
    "skis", "snowboard", "sports ball", "kite", "baseball bat", "baseball glove", "skateboard", "surfboard",
    "tennis racket", "bottle", "wine glass", "cup", "fork", "knife", "spoon", "bowl", "banana", "apple",
    "sandwich", "orange", "broccoli", "carrot", "hot dog", "pizza", "donut", "cake", "chair", "couch",
    "potted plant", "bed", "dining table", "toilet", "tv", "laptop", "mouse", "remote", "keyboard",
    "cell phone", "microwave", "oven", "toaster", "sink", "refrigerator", "book", "clock", "vase", "scissors",
    "teddy bear", "hair drier", "toothbrush",
)  # fmt: skip
_YAML_SUFFIXES = (".yaml", ".yml", ".json")


def names_file(given: object) -> Path | None:
    """Return the file that `given` names, if it is no list of names."""
    if not isinstance(given, str | os.PathLike):
        return None
    path = user_path(given)
    is_file = isinstance(given, os.PathLike) or path.suffix.lower() in (".txt", ".names", *_YAML_SUFFIXES)
    return path if is_file or (given != "coco" and os.path.isfile(path)) else None  # noqa: PTH113 (never raises)


def parse_class_names(given: ClassNames) -> list[str]:
    """Return the names in `coco`, a text with commas, a list, a dict by number, or a text or YAML file."""
    if path := names_file(given):
        return _read(path)
    if isinstance(given, str):
        return list(COCO) if given.casefold() == "coco" else listed_names(given.split(","), "--class-names")
    return listed_names(given, "class_names")


def listed_names(names: object, origin: str) -> list[str]:
    """Return a list, or a dict by class number, as a list. A number that a dict skips is its own name."""
    if isinstance(names, Mapping) and all(str(key).isdecimal() and int(key) < 100_000 for key in names):
        by_number = {int(key): name for key, name in names.items()}
        names = [by_number.get(number, number) for number in range(max(by_number, default=-1) + 1)]
    is_list = isinstance(names, Iterable) and not isinstance(names, str | Mapping | set)
    listed = [str(name).strip() for name in names] if is_list else []  # type: ignore[attr-defined]
    if not listed or not all(listed):
        raise SettingError(f"{origin} must give a name for each class, in order, not {names!r:.60}")
    return listed


def _read(path: Path) -> list[str]:
    try:
        text = read_text(path)
        if path.suffix.lower() not in _YAML_SUFFIXES:
            return listed_names(text.rstrip().splitlines(), str(path))
        content = yaml.load(text, yaml.BaseLoader)  # which leaves a class `no` or `010` as text
    except FrameError as error:
        raise SettingError(str(error)) from error
    except yaml.YAMLError as error:
        raise SettingError(f"{path} is not YAML: {' '.join(str(error).split())}") from error
    return listed_names(content.get("names", content) if isinstance(content, dict) else content, str(path))
