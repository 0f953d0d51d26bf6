"""The files that name a YOLO set's classes and declare its keypoints."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from saliency_ros.errors import FrameError, InputError, naming
from saliency_ros.sources.text import parse_lines, read_text, whole_number

_NEAR_LEVELS = 3  # above the input; farther up, only a YAML file that leads to its pictures counts
_NOTES, _LIST, _YAML = 1, 2, 3  # kinds of file, in the order in which they count
_KEYS = re.compile(r"\b(names|kpt_shape)\b")
_SPLITS = ("train", "val", "valid", "test")


@dataclass(frozen=True)
class Description:
    """`keypoint_values` is 0 where a file could declare keypoints and does not, None if none could."""

    names: dict[int, str] = field(default_factory=dict)
    keypoint_values: int | None = None
    files: tuple[Path, ...] = ()  # the one with the names first


def find_description(root: Path, pictures: Path, labels: Path) -> Description:
    """Return the nearest class names, and the nearest word on keypoints."""
    named = declared = Description()
    for path, config in _candidates(root, pictures, labels):
        if named.names and _splits(config) and not _leads_to(path, config, pictures):
            continue  # it describes a neighbouring set
        if _rank(path) == _LIST:
            found = (
                named
                if named.names
                else Description(dict(enumerate(parse_lines(path, " ".join))), None, (path,))
            )
        else:
            found = _from_yaml(path, config) if config else _from_label_studio(path)
        named = named if named.names else found
        declared = found if declared.keypoint_values is None else declared
        if named.names and declared.keypoint_values is not None:
            break
    return Description(named.names, declared.keypoint_values, named.files + declared.files)


def _candidates(root: Path, pictures: Path, labels: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield the files that speak of this set, the nearest first, and with a YAML file its content."""
    for folder in dict.fromkeys([labels, root, *root.parents]):
        level = len(root.parts) - len(folder.parts)
        files: list[Path] = []
        with suppress(OSError):
            files = sorted(path for path in folder.iterdir() if _rank(path) and path.is_file())
        configs = {path: _load_yaml(path, is_own=level <= 1) for path in files if _rank(path) == _YAML}
        leading = {path for path, config in configs.items() if _leads_to(path, config, pictures)}
        for path in sorted(files, key=lambda path: (_rank(path), path not in leading, path.stem != "data")):
            if _rank(path) != _YAML:
                if level <= (_NEAR_LEVELS if _rank(path) == _LIST else 0):
                    yield path, {}
            elif config := configs[path]:
                is_for_any_split = path.stem.lower() in ("data", "dataset") and not _splits(config)
                if path in leading or level <= (_NEAR_LEVELS if is_for_any_split else 1):
                    yield path, config


def _rank(path: Path) -> int:
    """Label Studio's notes come first: its classes.txt loses the numbers where they have gaps."""
    name = path.name.lower()
    if name.startswith("."):
        return 0
    if name in ("classes.txt", "_darknet.labels") or name.endswith(".names"):
        return _LIST
    return _YAML if name.endswith((".yaml", ".yml")) else _NOTES * (name == "notes.json")


def _load_yaml(path: Path, *, is_own: bool) -> dict[str, Any]:
    """Return a data set's YAML file. One that is not close to the input may be anything, and is let be."""
    try:
        text = read_text(path)
        # All values are text, so that `no` stays a name.
        config = yaml.load(text, yaml.BaseLoader) if _KEYS.search(text) else None
    except (yaml.YAMLError, FrameError) as error:
        if is_own:
            cause = " ".join(str(error).split())
            raise InputError(
                cause if isinstance(error, FrameError) else f"{path} is not valid YAML: {cause}"
            ) from error
        return {}
    if isinstance(config, dict) and (isinstance(config.get("names"), list | dict) or "kpt_shape" in config):
        return config
    return {}


def _splits(config: dict[str, Any]) -> list[str]:
    values = [config.get(key) for key in _SPLITS]
    return [
        str(path) for value in values if value for path in (value if isinstance(value, list) else [value])
    ]


def _leads_to(file: Path, config: dict[str, Any], pictures: Path) -> bool:
    """Compare the ends of the paths, because their beginnings are often those of another machine."""
    for split in _splits(config):
        path = PurePosixPath(f"{config.get('path', '.')}/{split}".replace("\\", "/"))
        path = path.parent / "images" if path.suffix.lower() == ".txt" else path  # a list of pictures
        parts = tuple(part for part in path.parts if part not in ("..", "/"))
        for end in (parts, parts[:-1]):  # the input may hold all splits
            if pictures.parts[-2:] == (file.parent.name, *end)[-2:]:
                return True
    return False


def _from_yaml(path: Path, config: dict[str, Any]) -> Description:
    names, shape = config.get("names") or [], config.get("kpt_shape") or ["0", "2"]
    with naming(path):
        if not (
            isinstance(shape, list)
            and len(shape) == 2
            and str(shape[0]).isdecimal()
            and shape[1] in ("2", "3")
        ):
            raise FrameError("kpt_shape must be the number of keypoints and then 2 or 3, as in [17, 3]")
        pairs = names.items() if isinstance(names, dict) else enumerate(names)
        numbered = {whole_number(str(number)): str(name) for number, name in pairs}
    return Description(numbered, int(shape[0]) * int(shape[1]), (path,))


def _from_label_studio(path: Path) -> Description:
    with suppress(ValueError, KeyError, TypeError):  # other notes of that name
        categories = json.loads(read_text(path))["categories"]
        names = {int(category["id"]): str(category["name"]) for category in categories}
        keypoints = max(len(category.get("keypoints", ())) for category in categories)
        return Description(names, 3 * keypoints, (path,))
    return Description()
