"""MOTS: the sequences of KITTI's tracking set with masks, as text or as label images."""

from collections import defaultdict
from pathlib import Path

from saliency_ros.arrays import Shape
from saliency_ros.attention.objects import check_object_count
from saliency_ros.errors import FrameError, naming
from saliency_ros.frame import Detection, Labels
from saliency_ros.labels import MOTS
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import (
    Folder,
    Still,
    holding,
    label_image_reader,
    subfolders,
    with_ending_as_saved,
)
from saliency_ros.sources.formats.kitti_text import FPS
from saliency_ros.sources.formats.kitti_tracking import PICTURES, ReadLabels, label_image_of, sequence_stills
from saliency_ros.sources.masks import decode_mask
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.text import parse_lines, whole_number

LAYOUT = (
    "training/image_02/SEQUENCE/NUMBER.png with instances_txt/SEQUENCE.txt or instances/SEQUENCE/NUMBER.png"
)
_TEXT, _IMAGES = "instances_txt", "instances"
_IGNORED = 10  # the class of regions to ignore


def find(path: Path) -> list[Path]:
    root = path.parent if path.name in (_TEXT, _IMAGES) else path
    return (
        [root] if holding(root, PICTURES) and any((root / name).is_dir() for name in (_TEXT, _IMAGES)) else []
    )


def read(root: Path, options: InputOptions) -> Source:
    stills: list[Still] = []
    notes: list[str] = []
    for folder in subfolders(holding(root, PICTURES)[0] / PICTURES):
        text, images = with_ending_as_saved(root / _TEXT / f"{folder.name}.txt"), root / _IMAGES / folder.name
        if text.exists():
            stills += sequence_stills(folder, text, _read_text(text, notes))
        else:
            stills += sequence_stills(folder, images, _read_images(images) if images.exists() else None)
    source = Folder("KITTI MOTS", root, stills, options, fps=FPS, notes=notes)
    source.classes = list(MOTS.classes.values())
    return source


def _read_images(folder: Path) -> ReadLabels:
    return lambda number, shape: label_image_reader(label_image_of(folder, number), MOTS)(shape)


def _read_text(path: Path, notes: list[str]) -> ReadLabels:
    def parse(words: list[str]) -> tuple[list[int], str]:
        if len(words) != 6:
            raise FrameError(
                f"expected frame, id, class, height, width and run lengths, not {len(words)} columns"
            )
        return [whole_number(word) for word in words[:5]], words[5]

    by_frame, unknown = defaultdict(list), 0
    for (number, object_id, class_id, *size), counts in parse_lines(path, parse):
        if class_id in MOTS.classes:
            by_frame[number].append((object_id, MOTS.classes[class_id], {"size": size, "counts": counts}))
        else:
            unknown += class_id != _IGNORED
    if unknown:
        notes.append(f"Not read: the masks in {path.name} that are neither car nor pedestrian ({unknown}).")

    def read_labels(number: int, shape: Shape) -> Labels:
        listed = sorted(by_frame.get(number, []), key=lambda listing: listing[0])
        with naming(path):
            check_object_count(len(listed))
            masks = [(str(object_id), name, decode_mask(runs, shape)) for object_id, name, runs in listed]
        return tuple(Detection(object_id, name, mask.box, mask) for object_id, name, mask in masks)

    return read_labels
