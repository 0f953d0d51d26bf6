"""Evaluates through the live node, in a process of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from saliency_ros.api.evaluating import run_and_report
from saliency_ros.evaluation.run.progress import Progress
from saliency_ros.evaluation.run.runner import Team
from saliency_ros.evaluation.run.study import Study
from saliency_ros.evaluation.run.workers import LocalWorkers
from saliency_ros.outputs import scratch_folder
from saliency_ros.parallel import core_count
from saliency_ros.ros import require_ros
from saliency_ros.sources.bags.writer import write_bag
from saliency_ros.sources.base import Source
from saliency_ros.sources.recognise import open_source

if TYPE_CHECKING:
    from saliency_ros.api.results import Results

_MAX_BAG_PIXELS = 200_000_000  # a gigabyte, with labels


def replay(study: Study, source: Source, folder: Path, *, overwrite: bool, progress: Progress) -> "Results":
    """Do as `evaluate` does, with maps and scores from the node's topics."""
    require_ros("replay", vision_msgs=True)
    return run_and_report(
        study, source, folder, partial(_open_workers, source, progress), overwrite, progress
    )


@contextmanager
def _open_workers(source: Source, progress: Progress, study: Study, done: int) -> Iterator[Team]:
    from saliency_ros.ros.replay import node_scorer

    with node_scorer(study.models) as scorer, _as_bag(source, done, progress) as recorded:
        # One frame is with the node while the one before is measured.
        local = LocalWorkers(study, recorded, scorer, jobs=2)
        yield Team(labels=LocalWorkers(study, source, scorer, core_count()), pictures=local, local=local)


@contextmanager
def _as_bag(source: Source, done: int, progress: Progress) -> Iterator[Source]:
    """A bag holds raw pictures, so a long input, or the rest of one, is sent as it is read instead."""
    pixels = source.info.frame_count * sum(frame.rgb.size // 3 for frame in source.first_frames(1))
    if source.is_bag or done or pixels > _MAX_BAG_PIXELS:
        yield source
        return
    with scratch_folder() as scratch:
        with progress.counting("convert", source.info.frame_count) as advance:
            write_bag(
                source, scratch / "bag", storage="mcap", jobs=core_count(), on_frame=partial(advance, 1)
            )
        yield open_source(str(scratch / "bag"))
