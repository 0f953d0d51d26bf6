"""`saliency replay`."""

import dataclasses
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from saliency_ros.cli.progress import progress_bar
from saliency_ros.cli.study import measure, plan_study, results_for
from saliency_ros.parallel import core_count
from saliency_ros.ros import require_ros
from saliency_ros.sources.bag import Bag
from saliency_ros.sources.bag_writer import write_bag
from saliency_ros.sources.base import Source


def run(arguments: Namespace) -> None:
    """Evaluate through a node in a process of its own."""
    study = plan_study(arguments)
    require_ros("replay", vision_msgs=True)
    from saliency_ros.ros.replay import node_scorer

    with results_for(study, arguments) as writer:
        if not writer.record.complete:
            with node_scorer(study.models) as scorer, _as_bag(study.source) as bag:
                measure(dataclasses.replace(study, source=bag), scorer, writer, jobs=1)


@contextmanager
def _as_bag(source: Source) -> Iterator[Source]:
    if isinstance(source, Bag):
        yield source
        return
    with tempfile.TemporaryDirectory(prefix="saliency_replay_") as scratch:
        path = Path(scratch) / "bag"
        with progress_bar("convert", source.info.frame_count) as bar:
            write_bag(source, path, jobs=core_count(), on_frame=bar.update)
        yield Bag(path)
