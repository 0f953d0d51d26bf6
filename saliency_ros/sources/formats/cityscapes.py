"""Cityscapes with its fine labels."""

from pathlib import Path

from saliency_ros.labels import CITYSCAPES
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import list_pictures, with_ending_as_saved
from saliency_ros.sources.formats.kitti_semantics import cityscapes_labelled
from saliency_ros.sources.options import InputOptions

LAYOUT = "leftImg8bit/SPLIT/CITY/NAME_leftImg8bit.png with gtFine/SPLIT/CITY/NAME_gtFine_instanceIds.png"
_PICTURES, _LABELS = "leftImg8bit", "gtFine"


def find(path: Path) -> list[Path]:
    return [path] if _top(path) else []


def read(root: Path, options: InputOptions) -> Source:
    top = _top(root)
    assert top
    pairs = []
    for picture in list_pictures(
        top.joinpath(_PICTURES, *root.relative_to(top).parts[1:]), f"**/*_{_PICTURES}.*"
    ):
        folder = picture.parent.relative_to(top / _PICTURES)
        if folder.parts[:1] != ("test",):  # whose public labels are blank
            label = picture.stem.removesuffix(_PICTURES) + f"{_LABELS}_instanceIds.png"
            pairs.append((folder.as_posix(), picture, with_ending_as_saved(top / _LABELS / folder / label)))
    return cityscapes_labelled("Cityscapes", root, pairs, CITYSCAPES, options)


def _top(path: Path) -> Path | None:
    """Return the data set's folder, given it, or a split or a city in either half."""
    above = [inner.parent for inner in (path, *path.parents[:2]) if inner.name in (_PICTURES, _LABELS)]
    tops = [path, *above] if path.is_dir() else []
    return next((top for top in tops if (top / _PICTURES).is_dir() and (top / _LABELS).is_dir()), None)
