"""The generated drive that stands in when there is no input."""

from collections.abc import Iterator
from functools import partial

from saliency_ros import __version__
from saliency_ros.frame import Frame, LabelImage
from saliency_ros.labels import KITTI
from saliency_ros.sources import street
from saliency_ros.sources.base import FIRST_STAMP_NS, Entry, SourceInfo

SEQUENCE = "synthetic_demo"


class DemoDrive:
    """A synthetic street with labelled cars and people."""

    def __init__(self, frame_count: int = street.FRAME_COUNT) -> None:
        self.info = SourceInfo("demo drive", "", frame_count, f"{__version__}/{frame_count}", synthetic=True)

    def entries(self) -> Iterator[Entry]:
        for index in range(self.info.frame_count):
            yield Entry(SEQUENCE, f"{index:06d}", partial(_load, index))


def _load(index: int) -> Frame:
    rgb, labels = street.draw_frame(index)
    stamp_ns = FIRST_STAMP_NS + index * street.FRAME_PERIOD_NS
    return Frame(rgb, stamp_ns, LabelImage(labels, KITTI), street.CAMERA)
