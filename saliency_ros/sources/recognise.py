"""Tells from a path's layout which kind of input it is."""

from pathlib import Path

from saliency_ros.errors import InputError
from saliency_ros.sources import kitti_semantics
from saliency_ros.sources.base import Source
from saliency_ros.sources.demo import DemoDrive
from saliency_ros.sources.download import kitti_cache

DEMO = "demo"
_EXPECTED = f"{kitti_semantics.LAYOUT}, a bag from `saliency convert`, or `{DEMO}`"


def open_source(given: str | None) -> Source:
    """Open an input. With none given it is the downloaded KITTI if that is there, else the demo drive."""
    if given is None:
        split = kitti_semantics.find_split(kitti_cache())
        return kitti_semantics.KittiSemantics(split) if split else DemoDrive()
    path = Path(given).expanduser().resolve()
    if given and (split := kitti_semantics.find_split(path)):
        return kitti_semantics.KittiSemantics(split)
    if given and _is_bag(path):
        from saliency_ros.sources.bag import Bag  # rosbags is slow to import

        return Bag(path)
    if given == DEMO:
        return DemoDrive()
    if not given or not path.exists():
        raise InputError(f"input {given!r} does not exist; expected {_EXPECTED}")
    nearby = [path.parent, *(sorted(path.iterdir()) if path.is_dir() else [])]
    inputs = [str(other) for other in nearby if kitti_semantics.find_split(other) or _is_bag(other)]
    hint = f"; did you mean {' or '.join(inputs[:3])}?" if inputs else ""
    raise InputError(f"{path} is not a known kind of input; expected {_EXPECTED}{hint}")


def _is_bag(path: Path) -> bool:
    return (path / "metadata.yaml").is_file() or (path.is_file() and path.suffix in (".db3", ".mcap"))
