"""A ROS 1 or ROS 2 bag, or a folder of several."""

import re
from collections import defaultdict
from pathlib import Path

from saliency_ros.paths import RESULTS_FOLDER
from saliency_ros.sources.bags.layout import bag_name
from saliency_ros.sources.base import Source, in_natural_order
from saliency_ros.sources.folder import subfolders
from saliency_ros.sources.options import InputOptions

LAYOUT = "a .bag, .db3 or .mcap file, a folder of a bag's files, or a folder of bags"
_FILE = re.compile(r"(?P<name>.*?)(_\d+)?\.(bag(\.active)?|(db3|mcap)(\.zstd)?)", re.IGNORECASE | re.DOTALL)


def find(path: Path) -> list[Path]:
    return [path] if _bags(path) else []


def read(root: Path, options: InputOptions) -> Source:
    from saliency_ros.sources.bags.source import Bags  # rosbags is slow to import

    return Bags(root, _bags(root), options)


def _bags(path: Path) -> dict[str, list[Path]]:
    """Return each bag's files by its name. Files that differ only in a last number may be one split bag."""
    if path.is_file():
        return {bag_name(path): [path]} if _FILE.fullmatch(path.name) else {}
    own = _in_folder(path)
    folders = (folder for folder in subfolders(path) if folder.name != RESULTS_FOLDER)
    inner = {folder.name: bags for folder in folders if (bags := _in_folder(folder))}
    if not own and all(len(bags) > 1 for bags in inner.values()):  # the path is a level too high
        return {}
    for folder, bags in inner.items():
        own |= {
            f"{folder}/{name}" if len(bags) > 1 or folder in own else folder: files
            for name, files in bags.items()
        }
    return own


def _in_folder(folder: Path) -> dict[str, list[Path]]:
    bags = defaultdict(list)
    for file in in_natural_order(file for file in folder.glob("*") if _FILE.fullmatch(file.name)):
        # A recorder that stops while it compresses leaves both forms.
        if file.is_file() and not (file.suffix == ".zstd" and file.with_suffix("").exists()):
            name = folder.name if (folder / "metadata.yaml").exists() else _FILE.sub(r"\g<name>", file.name)
            bags[name].append(file)
    return dict(bags)
