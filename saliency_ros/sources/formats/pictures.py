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
    stems = {picture.stem for picture in pictures}
    # Roboflow puts NAME_mask beside NAME. It is no frame, and is then named among the unread files.
    frames = [p for p in pictures if not (p.stem.endswith("_mask") and p.stem.removesuffix("_mask") in stems)]
    notes = [
        f"Its labels are not read; for them, give {folder.parent} as the input."
        for folder in (root, *root.parents)[:3]
        if folder.name == "images" and (folder.parent / "labels").is_dir()
    ]
    return Folder(
        "pictures", root, [Still(frame.parent.name, frame) for frame in frames], options, notes=notes
    )
