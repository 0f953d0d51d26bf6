"""`saliency replay`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from saliency_ros.cli.progress import progress_bar
from saliency_ros.cli.study import complete, plan_study, results_for
from saliency_ros.evaluation.run.study import LocalWorkers
from saliency_ros.outputs import scratch_folder
from saliency_ros.parallel import core_count
from saliency_ros.ros import require_ros
from saliency_ros.sources.bags.writer import write_bag
from saliency_ros.sources.base import Source
from saliency_ros.sources.recognise import open_source

_MAX_BAG_PIXELS = 200_000_000  # a gigabyte, with labels


def run(arguments: Namespace) -> None:
    """Evaluate through a node in a process of its own."""
    study, source = plan_study(arguments)
    require_ros("replay", vision_msgs=True)
    from saliency_ros.ros.replay import node_scorer

    with results_for(study, source, arguments) as writer:
        if not writer.record.complete:
            with node_scorer(study.models) as scorer, _as_bag(source, writer.done) as recorded:
                # One frame is with the node while the one before is measured.
                here = LocalWorkers(study, recorded, scorer, jobs=2)
                complete(
                    writer,
                    here,
                    arguments,
                    labels=LocalWorkers(study, source, scorer, core_count()),
                    pictures=here,
                )


@contextmanager
def _as_bag(source: Source, done: int) -> Iterator[Source]:
    """A bag holds raw pictures, so a long input, or the rest of one, is sent as it is read instead."""
    pixels = source.info.frame_count * sum(frame.rgb.size // 3 for frame in source.first_frames(1))
    if source.is_bag or done or pixels > _MAX_BAG_PIXELS:
        yield source
        return
    with scratch_folder() as scratch:
        path = scratch / "bag"
        with progress_bar("convert", source.info.frame_count) as bar:
            write_bag(source, path, storage="mcap", jobs=core_count(), on_frame=bar.update)
        yield open_source(str(path))
