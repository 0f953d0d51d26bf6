"""The first pass of a run, over the labels alone."""

from collections.abc import Callable

from saliency_ros.arrays import Shape
from saliency_ros.attention.objects import Objects, locate_objects
from saliency_ros.errors import FrameError
from saliency_ros.evaluation.metrics.census import LabelCensus
from saliency_ros.evaluation.metrics.position import AnnotationPosition, Cells
from saliency_ros.parallel import ordered_map
from saliency_ros.sources.base import Entry, Source

_MAX_SIDE_PX = 1280


def choose_grid(source: Source) -> Shape | None:
    """Return the size of the first labelled frame, reduced if it is large, or None if there is none."""
    for entry in source.entries() if source.info.labelled else ():
        try:
            labels, (height, width) = entry.load_labels()
        except FrameError:
            continue
        if labels is not None:
            scale = min(_MAX_SIDE_PX / max(height, width), 1)
            return max(round(height * scale), 1), max(round(width * scale), 1)
    return None


def count_targets(
    source: Source,
    indices: range,
    grid: Shape,
    *,
    jobs: int,
    on_frame: Callable[[int, Objects | None], object],
) -> AnnotationPosition:
    """Take a pass over the labels alone."""

    total = AnnotationPosition.empty(grid)

    def locate(entry: Entry) -> tuple[Objects, Cells] | tuple[None, None]:
        try:
            labels, shape = entry.load_labels()
            objects = None if labels is None else locate_objects(labels, shape)
        except FrameError:  # which the pass over the pictures reports
            return None, None
        return (None, None) if objects is None else (objects, total.cells_of(objects.paint() > 0))

    for index, (objects, cells) in zip(
        indices, ordered_map(locate, source.select(indices), jobs), strict=True
    ):
        if objects is not None and cells is not None:
            total.add_frame(cells)
            total.census += LabelCensus.of(objects)
        on_frame(index, objects)
    return total
