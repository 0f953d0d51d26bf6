"""KITTI's semantic instance segmentation set: unrelated stills with 16-bit labels."""

import dataclasses
from pathlib import Path

from saliency_ros.labels import CITYSCAPES_SCENERY, KITTI, TRAFFIC_PARTICIPANTS, LabelCoding
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import (
    Folder,
    Still,
    holding,
    label_image_reader,
    list_pictures,
    with_ending_as_saved,
)
from saliency_ros.sources.options import InputOptions

LAYOUT = "training/image_2/NAME.png with training/instance/NAME.png"
PICTURES, LABELS = "image_2", "instance"

ALL_CLASSES = TRAFFIC_PARTICIPANTS | CITYSCAPES_SCENERY


def find(path: Path) -> list[Path]:
    return holding(path, PICTURES, LABELS)


def read(root: Path, options: InputOptions) -> Source:
    # A label without its picture is a frame that was lost, so it is listed and then reported.
    expected = {label.stem: root / PICTURES / label.name for label in list_pictures(root / LABELS)}
    pictures = expected | {picture.stem: picture for picture in list_pictures(root / PICTURES)}
    pairs = [
        ("kitti_semantics", pictures[stem], with_ending_as_saved(root / LABELS / f"{stem}.png"))
        for stem in sorted(pictures)
    ]
    return cityscapes_labelled("KITTI semantics", root, pairs, KITTI, options)


def cityscapes_labelled(
    kind: str, root: Path, pairs: list[tuple[str, Path, Path]], coding: LabelCoding, options: InputOptions
) -> Source:
    """Return (sequence, picture, label image) as a source with Cityscapes' classes."""
    coding = dataclasses.replace(coding, classes=ALL_CLASSES)
    stills = [
        Still(name, picture, label_image_reader(label, coding), [label]) for name, picture, label in pairs
    ]
    source = Folder(kind, root, stills, options)
    source.classes, source.default_classes = list(ALL_CLASSES.values()), list(TRAFFIC_PARTICIPANTS.values())
    return source
