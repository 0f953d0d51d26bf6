"""The generated drive that stands in when there is no input."""

from collections.abc import Iterable, Iterator
from functools import partial

from saliency_ros import __version__
from saliency_ros.frame import Frame, LabelImage
from saliency_ros.labels import KITTI, TRAFFIC_PARTICIPANTS
from saliency_ros.sources import street
from saliency_ros.sources.base import FIRST_STAMP_NS, Entry, Source, SourceInfo

SEQUENCE = "synthetic_demo"


class DemoDrive(Source):
    """A synthetic street with labelled cars and people."""

    classes = tuple(TRAFFIC_PARTICIPANTS.values())

    def __init__(self) -> None:
        self.info = SourceInfo(
            "demo drive", "", street.FRAME_COUNT, __version__, labelled=True, consecutive=True, synthetic=True
        )

    def select(self, indices: Iterable[int]) -> Iterator[Entry]:
        return (Entry.of(SEQUENCE, f"{index:06d}", partial(_load, index)) for index in indices)


def _load(index: int) -> Frame:
    rgb, labels = street.draw_frame(index)
    stamp_ns = FIRST_STAMP_NS + index * street.FRAME_PERIOD_NS
    return Frame(rgb, stamp_ns, LabelImage(labels, KITTI), street.CAMERA)
