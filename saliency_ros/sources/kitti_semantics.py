"""KITTI's semantic instance segmentation set: unrelated stills with 16-bit labels."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from saliency_ros.errors import FrameError, InputError
from saliency_ros.frame import Frame, LabelImage
from saliency_ros.labels import KITTI
from saliency_ros.pictures import as_label_values, read_picture, stored_to_rgb
from saliency_ros.sources.base import FIRST_STAMP_NS, STILL_PERIOD_NS, Entry, SourceInfo, fingerprint_files

LAYOUT = "KITTI semantics (training/image_2/*.png and training/instance/*.png)"
PICTURES, LABELS = "image_2", "instance"


def find_split(path: Path) -> Path | None:
    """Return the folder that holds the pictures and labels, given it or the data set's root."""
    splits = (path, path / "training")
    return next(
        (split for split in splits if (split / PICTURES).is_dir() and (split / LABELS).is_dir()), None
    )


class KittiSemantics:
    """The frames of one split, in the order of their names."""

    def __init__(self, split: Path) -> None:
        self._split = split
        # A label without its picture is a frame that was lost, so it is listed and then reported.
        files = (file for folder in (PICTURES, LABELS) for file in (split / folder).glob("[!.]*.png"))
        self._files = sorted({file.name for file in files})
        if not self._files:
            raise InputError(f"{split / PICTURES} holds no PNG picture")
        paths = (split / folder / file for folder in (PICTURES, LABELS) for file in self._files)
        self.info = SourceInfo("KITTI semantics", str(split), len(self._files), fingerprint_files(paths))

    def entries(self) -> Iterator[Entry]:
        for index, file in enumerate(self._files):
            yield Entry("kitti_semantics", Path(file).stem, partial(self._load, index, file))

    def _load(self, index: int, file: str) -> Frame:
        rgb = stored_to_rgb(read_picture(self._split / PICTURES / file))
        label_path = self._split / LABELS / file
        samples = read_picture(label_path)
        try:
            labels = LabelImage(as_label_values(samples), KITTI)
        except FrameError as error:
            raise FrameError(f"{label_path}: {error}") from error
        return Frame(rgb, FIRST_STAMP_NS + index * STILL_PERIOD_NS, labels)
