"""Colour-coded labels, as in CamVid. They have no instances, so each connected region is one object."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.attention.layers import connected_patches
from saliency_ros.errors import FrameError, InputError, naming
from saliency_ros.frame import Detection, Labels
from saliency_ros.labels import ROAD_USERS, class_key
from saliency_ros.pictures import decode_picture, stored_to_rgb
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import Folder, Still, list_pictures, subfolders, with_ending_as_saved
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.targets import target_filter
from saliency_ros.sources.text import parse_lines, whole_number

LAYOUT = "label_colors.txt (red green blue name), images/NAME.png and labels/NAME_L.png"
_COLOURS = "label_colors.txt"
_PICTURES, _LABELS = ("images", "701_StillsRaw_full"), ("labels", "LabeledApproved_full")
_MIN_KNOWN_SHARE = 0.9
_MIN_OBJECT_PIXELS = 25  # a smaller region is a stray speck, or a sliver of an object behind another

_Colour = tuple[int, ...]


def find(path: Path) -> list[Path]:
    return [path] if with_ending_as_saved(path / _COLOURS).is_file() else []


def read(root: Path, options: InputOptions) -> Source:
    colours = with_ending_as_saved(root / _COLOURS)
    names = dict(parse_lines(colours, _parse_colour))
    pictures, labels = (
        next((f for f in subfolders(root) if f.name in known), None) for known in (_PICTURES, _LABELS)
    )
    if not pictures or not labels:
        raise InputError(f"{root} lacks a folder; expected {LAYOUT}")
    classes = list(dict.fromkeys(names.values()))
    default_classes = [name for name in classes if class_key(name) in ROAD_USERS]
    # Finding the regions of every class of scenery would be most of the work.
    is_target = target_filter(options.classes or ",".join(default_classes))
    targets = [name for name in classes if is_target(name)]
    stills = []
    for picture in list_pictures(pictures):
        files = [with_ending_as_saved(labels / f"{picture.stem}{ending}.png") for ending in ("_L", "")]
        label = next(filter(Path.exists, files), files[0])
        stills.append(
            Still(root.name, picture, partial(_read_labels, label, names, targets), (label, colours))
        )
    source = Folder("colour-coded labels", root, stills, options)
    source.classes, source.default_classes = classes, default_classes
    return source


def _parse_colour(words: list[str]) -> tuple[_Colour, str]:
    if len(words) < 4:
        raise FrameError("expected red, green, blue and a name")
    colour = tuple(map(whole_number, words[:3]))
    if not all(0 <= level <= 255 for level in colour):
        raise FrameError(f"{colour} is not a colour from 0 to 255")
    return colour, " ".join(words[3:])


def _read_labels(path: Path, names: dict[_Colour, str], targets: list[str], shape: Shape) -> Labels:
    with naming(path):
        rgb = stored_to_rgb(decode_picture(path.read_bytes()))
        if rgb.shape[:2] != shape:
            raise FrameError(f"it is {rgb.shape[1]}x{rgb.shape[0]}, but the picture is {shape[1]}x{shape[0]}")
        sample = rgb[:: shape[0] // 16 + 1, :: shape[1] // 16 + 1].reshape(-1, 3).tolist()
        if np.mean([tuple(colour) in names for colour in sample]) < _MIN_KNOWN_SHARE:
            raise FrameError(f"its colours are not those of {_COLOURS}")
        packed = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)).view("<u4")[..., 0]
        regions = []
        for target in targets:
            codes = [
                int.from_bytes(bytes([*colour, 255]), "little") for colour, n in names.items() if n == target
            ]
            mask = np.logical_or.reduce([packed == code for code in codes])
            regions += (
                [(target, patch) for patch in connected_patches(mask.view(np.uint8))] if mask.any() else []
            )
    return tuple(
        Detection(str(number), name, patch.box, patch, is_group=int(patch.pixels.sum()) < _MIN_OBJECT_PIXELS)
        for number, (name, patch) in enumerate(regions)
    )
