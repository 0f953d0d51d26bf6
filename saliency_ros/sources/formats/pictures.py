"""A plain folder of pictures, or a single one."""

from pathlib import Path

from saliency_ros.pictures import PICTURE_SUFFIXES
from saliency_ros.sources.base import Source
from saliency_ros.sources.folder import Folder, Still, list_pictures
from saliency_ros.sources.options import InputOptions

LAYOUT = "a folder with pictures in it"


def find(path: Path) -> list[Path]:
    files = [path] if path.is_file() else path.glob("[!.]*")
    return [path] if any(file.suffix.lower() in PICTURE_SUFFIXES for file in files) else []


def read(root: Path, options: InputOptions) -> Source:
    pictures = [root] if root.is_file() else list_pictures(root)
    return Folder("pictures", root, [Still(picture.parent.name, picture) for picture in pictures], options)
