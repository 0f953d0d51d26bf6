"""YOLO: a text file for each picture, with boxes or outlines in shares of its size."""

import itertools
import os
from functools import partial
from pathlib import Path

from saliency_ros.arrays import Shape
from saliency_ros.attention.objects import check_object_count
from saliency_ros.errors import FrameError, InputError
from saliency_ros.frame import Box, Detection, Labels
from saliency_ros.pictures import is_own_picture
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import Folder, Still, list_pictures, with_ending_as_saved
from saliency_ros.sources.formats.yolo_columns import BOX, Columns, find_columns
from saliency_ros.sources.formats.yolo_description import find_description
from saliency_ros.sources.masks import decode_mask
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import numbers, parse_lines, whole_number

LAYOUT = "images/NAME.jpg with labels/NAME.txt, or both in one folder"
_TEXT = "*.[tT][xX][tT]"


def find(path: Path) -> list[Path]:
    if (path / "images").is_dir() and any((path / "labels").glob(f"**/{_TEXT}")):
        return [path]
    stems = {text.stem for text in path.glob(_TEXT)}
    return [path] if stems and any(picture.stem in stems for picture in list_pictures(path)) else []


def read(root: Path, options: InputOptions) -> Source:
    apart = (root / "images").is_dir() and (root / "labels").is_dir()
    pictures, labels = (root / "images", root / "labels") if apart else (root, root)
    label_of = {
        picture: with_ending_as_saved(labels / picture.relative_to(pictures).with_suffix(".txt"))
        for picture in list_pictures(pictures, "**/*" if apart else "*")
    }
    # Maps that `render` wrote among the pictures would pass for frames without objects.
    label_of = {
        picture: label for picture, label in label_of.items() if label.exists() or not is_own_picture(picture)
    }
    present = [label for label in label_of.values() if label.exists()]
    if label_of and not present:
        raise InputError(f"no picture in {pictures} has a label file of its name in {labels}")
    description = find_description(root, pictures, labels)
    columns = find_columns(list(dict.fromkeys(present)), options.yolo_columns, description.keypoint_values)
    stills = [
        Still(
            root.name if picture.parent == pictures else picture.parent.relative_to(pictures).as_posix(),
            picture,
            partial(_read_labels, label, description.names, columns),
            (label, *description.files),
        )
        for picture, label in label_of.items()
    ]
    missing = len(label_of) - len(present)
    notes = [f"{missing} pictures have no label file, which in YOLO means no object."] if missing else []
    if description.names and not description.files[0].is_relative_to(root):
        notes.append(f"Class names from {os.path.relpath(description.files[0], root)}.")
    source = Folder("YOLO", root, stills, options, notes=notes)
    source.classes, source.has_scores = list(description.names.values()) or None, columns.has_scores
    return source


def _read_labels(path: Path, names: dict[int, str], columns: Columns, shape: Shape) -> Labels:
    ids = itertools.count()

    def parse(words: list[str]) -> Detection:
        class_id, values, number = whole_number(words[0]), numbers(words[1:]), next(ids)
        check_object_count(number + 1)
        if names and class_id not in names:
            raise FrameError(f"class {class_id} is not among the {len(names)} named classes")
        shares, score = columns.split(values)
        pixels = [share * side for share, side in zip(shares, itertools.cycle(shape[::-1]))]
        mask = decode_mask([pixels], shape) if len(pixels) > BOX else None
        # A box that was drawn from right to left may have a negative width.
        box = mask.box if mask else Box(pixels[0], pixels[1], abs(pixels[2]), abs(pixels[3]))
        return Detection(str(number), names.get(class_id, str(class_id)), box, mask, score=score)

    return tuple(parse_lines(path, parse)) if path.exists() else ()
