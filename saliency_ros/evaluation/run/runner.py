"""Takes every frame of an input through the models and into a folder of results."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from typing import TypeAlias

from saliency_ros.errors import InputError, SettingError
from saliency_ros.evaluation.metrics.position import AnnotationPosition, choose_grid
from saliency_ros.evaluation.run.study import Study, Workers
from saliency_ros.evaluation.store.writer import ResultWriter
from saliency_ros.sources.base import Source

_log = logging.getLogger(__name__)

# Given a pass's name and the frames that it has done, this lends a function that counts further ones.
Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Callable[[int], object]]]


def find_position(
    study: Study, source: Source, workers: Workers, progress: Progress
) -> AnnotationPosition | None:
    """Take the first pass, over the labels alone, and refuse labels that are of no use."""
    grid = choose_grid(source)
    if grid is None:
        if source.info.labelled and any(frame.labels is None for frame in source.first_frames(1)):
            raise InputError(
                f"no label in {source.info.path} has the stamp of an image; "
                "pass --stamp-tolerance-ms, or --label-topic none"
            )
        return None
    with progress("labels", 0) as advance:
        position = workers.count(range(source.info.frame_count), grid, advance)
    if study.options.classes and not position.census:
        met = f"; valid classes: {', '.join(sorted(source.classes_met))}" if source.classes_met else ""
        raise SettingError(f"no label has one of the classes {study.options.classes}{met}")
    if unlabelled := source.info.frame_count - position.frames:
        _log.warning("%d of %d frames have no usable labels", unlabelled, source.info.frame_count)
    if warning := position.census.warning():
        _log.warning("%s", warning)
    return position


def measure_remaining(
    study: Study,
    source: Source,
    workers: Workers,
    writer: ResultWriter,
    progress: Progress,
    after_first: Callable[[], object],
) -> None:
    """Measure the frames that `writer` does not have yet."""
    outcomes = workers.measure(range(writer.done, source.info.frame_count), writer.position)
    with progress(study.command, writer.done) as advance, closing(outcomes):
        is_first = True
        for outcome in outcomes:
            if outcome.skipped is not None:
                _log.warning("skipped frame %s: %s", outcome.name, outcome.skipped)
            elif is_first:
                is_first = False
                after_first()
            writer.add(outcome)
            advance(1)
    if writer.done == len(writer.skipped):
        cause = f": {writer.skipped[0]['reason']}" if writer.skipped else ""
        raise InputError(f"{source.info} has no usable frame{cause}")
