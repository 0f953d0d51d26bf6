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
from saliency_ros.frame import Labels
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import Folder, Still, with_ending_as_saved
from saliency_ros.sources.formats.coco_annotations import Dialect, as_id, is_only_keypoints, score_of
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import read_text

LAYOUT = "a JSON file with images, annotations and categories, beside its pictures or their folder"
_JSON = "*.[jJ][sS][oO][nN]"
_MAX_CANDIDATES = 50  # a folder with more has a file for each picture, which is not COCO


def find(path: Path) -> list[Path]:
    files = [path] if path.is_file() else sorted([*path.glob(_JSON), *path.glob(f"annotations/{_JSON}")])
    return [file for file in files[:_MAX_CANDIDATES] if file.suffix.lower() == ".json" and _is_coco(file)]


def read(root: Path, options: InputOptions) -> Source:
    try:
        content = json.loads(read_text(root))
        names = {as_id(category["id"]): str(category["name"]) for category in content["categories"]}
        annotations, notes = _with_shapes(root, content)
        dialect = Dialect.of(root.stem, names, annotations)
        notes += dialect.notes(annotations)
        by_image = defaultdict(list)
        for annotation in annotations:
            by_image[as_id(annotation["image_id"])].append(annotation)
        files = [PurePosixPath(image["file_name"].replace("\\", "/")) for image in content["images"]]
        folder = _picture_folder(root, files)
        stills = [
            Still(
                str(file.parent) if file.parent.parts else root.stem,
                with_ending_as_saved(folder / file),
                partial(_read_labels, root, image, by_image[as_id(image["id"])], dialect),
                (root,),
            )
            for file, image in zip(files, content["images"], strict=True)
        ]
        classes = _classes(content)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks the field {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{root} is not valid COCO: {cause}") from error
    if len(set(files)) < len(files):
        raise InputError(f"{root} lists a picture twice")
    source = Folder("COCO", root, stills, options, notes=notes)
    source.classes = classes
    source.has_scores = any((score_of(annotation) or 0) > 0 for annotation in annotations)
    return source


def _with_shapes(path: Path, content: Any) -> tuple[list[Any], list[str]]:
    """Return the annotations that give a shape in a listed picture, and notes on the others."""
    image_ids = {as_id(image["id"]) for image in content["images"]}
    if len(image_ids) < len({image["file_name"] for image in content["images"]}):
        raise InputError(f"{path} gives one id to several pictures")
    if any("segments_info" in annotation for annotation in content["annotations"]):
        raise InputError(f"{path} is panoptic COCO, which is not read; use its file of instances")
    listed = [a for a in content["annotations"] if as_id(a["image_id"]) in image_ids]
    from_label_studio = (
        isinstance(info := content.get("info"), dict) and info.get("contributor") == "Label Studio"
    )
    shapes = [a for a in listed if not is_only_keypoints(a, from_label_studio=from_label_studio)]
    left_out = {
        "of pictures that it does not list": len(content["annotations"]) - len(listed),
        "with only keypoints": len(listed) - len(shapes),
    }
    return shapes, [
        f"Not read: {count} annotation{'s' * (count > 1)} in {path.name} {kind}."
        for kind, count in left_out.items()
        if count
    ]


def _classes(content: Any) -> list[str]:
    """Leave out the heading that Roboflow puts above the classes, unless it has objects itself."""
    used = {as_id(annotation.get("category_id")) for annotation in content["annotations"]}
    categories = content["categories"]
    headings = {str(category.get("supercategory")) for category in categories}
    names = (
        str(c["name"])
        for c in categories
        if as_id(c["id"]) in used or c["name"] not in headings or c.get("supercategory") != "none"
    )
    return list(dict.fromkeys(names))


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
    folder = next(
        (folder for file in files for folder in folders if with_ending_as_saved(folder / file).is_file()),
        None,
    )
    if files and folder is None:
        raise InputError(
            f"{path}: its picture {files[0]} is not beside it, nor in images/, data/ or {split}/"
        )
    return folder or path.parent


def _read_labels(path: Path, image: Any, annotations: list[Any], dialect: Dialect, shape: Shape) -> Labels:
    with naming(path):
        check_object_count(len(annotations))
        listed = [as_id(image.get("height") or shape[0]), as_id(image.get("width") or shape[1])]
        if listed != list(map(str, shape)):
            hint = "; they may disregard its EXIF turn" * (listed[::-1] == list(map(str, shape)))
            raise FrameError(
                f"the labels are for {listed[1]}x{listed[0]}, but the picture is {shape[1]}x{shape[0]}{hint}"
            )
        try:
            return tuple(filter(None, (dialect.detection(n, a, shape) for n, a in enumerate(annotations))))
        except FrameError:
            raise
        except (ValueError, KeyError, TypeError, OverflowError) as error:
            raise FrameError(f"an annotation of image {image['id']} is malformed: {error!r}") from error
