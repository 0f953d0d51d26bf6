"""COCO: one JSON file with boxes, polygons or run lengths."""

import json
import mmap
from collections import defaultdict
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from saliency_ros.arrays import Shape
from saliency_ros.attention.objects import check_object_count
from saliency_ros.errors import FrameError, InputError, naming
from saliency_ros.frame import Box, Detection, Labels
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import Folder, Still
from saliency_ros.sources.masks import decode_mask
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import read_text

LAYOUT = "a JSON file with images, annotations and categories, beside its pictures or their folder"
_MAX_CANDIDATES = 50  # a folder with more has a file for each picture, which is not COCO


def find(path: Path) -> list[Path]:
    files = [path] if path.is_file() else sorted([*path.glob("*.json"), *path.glob("annotations/*.json")])
    return [file for file in files[:_MAX_CANDIDATES] if file.suffix.lower() == ".json" and _is_coco(file)]


def read(root: Path, options: InputOptions) -> Source:
    try:
        content = json.loads(read_text(root))
        names = {_id(category["id"]): str(category["name"]) for category in content["categories"]}
        by_image = defaultdict(list)
        for annotation in content["annotations"]:
            by_image[_id(annotation["image_id"])].append(annotation)
        files = [PurePosixPath(image["file_name"].replace("\\", "/")) for image in content["images"]]
        folder = _picture_folder(root, files)
        stills = [
            Still(
                str(file.parent) if file.parent.parts else root.stem,
                folder / file,
                partial(_read_labels, root, image, by_image[_id(image["id"])], names),
                (root,),
            )
            for file, image in zip(files, content["images"], strict=True)
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks the field {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{root} is not valid COCO: {cause}") from error
    if len(set(files)) < len(files):
        raise InputError(f"{root} lists a picture twice")
    source = Folder("COCO", root, stills, options)
    source.classes = list(names.values())
    return source


def _id(value: object) -> str:
    """Tables exported as JSON may spell 3 as 3.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _is_coco(path: Path) -> bool:
    """Looks for the keys without parsing what may be a gigabyte."""
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return all(content.find(key) >= 0 for key in (b'"images"', b'"annotations"'))


def _picture_folder(path: Path, files: list[PurePosixPath]) -> Path:
    split = path.stem.rpartition("_")[2]  # instances_val2017.json has its pictures in val2017
    folders = [
        top / inner for top in path.parents[:2] for inner in ("", f"images/{split}", split, "images", "data")
    ]
    folder = next((folder for file in files for folder in folders if (folder / file).is_file()), None)
    if files and folder is None:
        raise InputError(
            f"{path}: its picture {files[0]} is not beside it, nor in images/, data/ or {split}/"
        )
    return folder or path.parent


def _read_labels(
    path: Path, image: Any, annotations: list[Any], names: dict[str, str], shape: Shape
) -> Labels:
    with naming(path):
        check_object_count(len(annotations))
        listed = [_id(image.get("height") or shape[0]), _id(image.get("width") or shape[1])]
        if listed != list(map(str, shape)):
            raise FrameError(
                f"the labels are for {listed[1]}x{listed[0]}, but the picture is {shape[1]}x{shape[0]}"
            )
        try:
            return tuple(_detection(n, annotation, names, shape) for n, annotation in enumerate(annotations))
        except FrameError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise FrameError(f"an annotation of image {image['id']} is malformed: {error!r}") from error


def _detection(number: int, annotation: Any, names: dict[str, str], shape: Shape) -> Detection:
    mask = decode_mask(annotation["segmentation"], shape) if annotation.get("segmentation") else None
    if mask and (mask.pixels.size or "bbox" not in annotation):
        box = mask.box
    else:
        left, top, width, height = map(float, annotation["bbox"])
        mask, box = None, Box.from_corners(left, top, left + width, top + height)
    is_group = any(int(annotation.get(flag) or 0) for flag in ("iscrowd", "ignore"))
    return Detection(
        _id(annotation.get("id", number)), names[_id(annotation["category_id"])], box, mask, is_group
    )
