"""A ROS 1 or ROS 2 bag, or a folder of several."""

import re
from collections import defaultdict
from pathlib import Path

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
    """Return each bag's files by its name. Files that differ only in a last number are one split bag."""
    if path.is_file():
        return {path.name.partition(".")[0]: [path]} if _FILE.fullmatch(path.name) else {}
    bags = defaultdict(list)
    for folder in (path, *subfolders(path)):
        if folder != path and not (folder / "metadata.yaml").exists():
            continue
        for file in in_natural_order(folder.glob("*")):
            match = _FILE.fullmatch(file.name)
            # A recorder that stops while it compresses leaves both forms.
            if match and file.is_file() and not (file.suffix == ".zstd" and file.with_suffix("").exists()):
                bags[folder.name if (folder / "metadata.yaml").exists() else match["name"]].append(file)
    return bags
