"""YOLO: a text file for each picture, with boxes or outlines in shares of its size."""

import itertools
from functools import partial
from pathlib import Path

import yaml

from saliency_ros.arrays import Shape
from saliency_ros.attention.objects import check_object_count
from saliency_ros.errors import FrameError, InputError
from saliency_ros.frame import Box, Detection, Labels
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import Folder, Still, list_pictures
from saliency_ros.sources.masks import decode_mask
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import numbers, parse_lines, read_text, whole_number

LAYOUT = "images/NAME.jpg with labels/NAME.txt, or both in one folder"
_MAX_SHARE = 1.9  # a box may overhang, but 2 is a keypoint's visibility, and more is in pixels


def find(path: Path) -> list[Path]:
    if (path / "images").is_dir() and any((path / "labels").glob("**/*.txt")):
        return [path]
    stems = {text.stem for text in path.glob("*.txt")}
    return [path] if stems and any(picture.stem in stems for picture in list_pictures(path)) else []


def read(root: Path, options: InputOptions) -> Source:
    apart = (root / "images").is_dir() and (root / "labels").is_dir()
    pictures, labels = (root / "images", root / "labels") if apart else (root, root)
    names, name_files = _class_names([labels, root, root.parent])
    has_keypoints = any("kpt_shape" in read_text(path) for path in root.glob("*.y*ml"))
    stills = []
    for picture in list_pictures(pictures, "**/*" if apart else "*"):
        folder = picture.parent.relative_to(pictures)
        label = labels / folder / f"{picture.stem}.txt"
        sequence = folder.as_posix() if folder.parts else root.name
        stills.append(
            Still(sequence, picture, partial(_read_labels, label, names, has_keypoints), (label, *name_files))
        )
    missing = sum(not still.files[0].exists() for still in stills)
    if stills and missing == len(stills):
        raise InputError(f"no picture in {pictures} has a label file of its name in {labels}")
    notes = [f"{missing} pictures have no label file, which in YOLO means no object."] if missing else []
    source = Folder("YOLO", root, stills, options, notes=notes)
    source.classes = list(names.values()) if names else None
    return source


def _class_names(folders: list[Path]) -> tuple[dict[int, str], list[Path]]:
    for folder, pattern in itertools.product(folders, ("classes.txt", "*.names", "*.yaml", "*.yml")):
        for path in sorted(folder.glob(pattern)):
            if path.suffix in (".txt", ".names"):
                return dict(enumerate(parse_lines(path, " ".join))), [path]
            try:
                listed = yaml.load(read_text(path), yaml.BaseLoader)  # all text, so that `no` stays a name
            except yaml.YAMLError as error:
                raise InputError(f"{path} is not valid YAML: {error}") from error
            if isinstance(listed, dict) and isinstance(names := listed.get("names"), list | dict):
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {whole_number(str(number)): str(name) for number, name in pairs}, [path]
    return {}, []


def _read_labels(path: Path, names: dict[int, str], has_keypoints: bool, shape: Shape) -> Labels:
    ids = itertools.count()

    def parse(words: list[str]) -> Detection:
        class_id, values, number = whole_number(words[0]), numbers(words[1:]), next(ids)
        check_object_count(number + 1)
        if names and class_id not in names:
            raise FrameError(f"class {class_id} is not among the {len(names)} named classes")
        if len(values) < 4:
            raise FrameError(f"expected class, x, y, width and height, not {len(words)} columns")
        shares = values[: 4 if has_keypoints else len(values) // 2 * 2]  # an odd one out is a confidence
        if max(map(abs, shares)) > _MAX_SHARE:
            raise FrameError("coordinates must be shares of the picture's size, not pixels or keypoints")
        pixels = [share * side for share, side in zip(shares, itertools.cycle(shape[::-1]))]
        mask = decode_mask([pixels], shape) if len(pixels) > 4 else None
        return Detection(
            str(number), names.get(class_id, str(class_id)), mask.box if mask else Box(*pixels), mask
        )

    return tuple(parse_lines(path, parse)) if path.exists() else ()
