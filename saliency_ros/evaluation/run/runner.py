"""Takes every frame of an input through the models and into a folder of results."""

import dataclasses
import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path
from typing import NamedTuple, TypeAlias

from saliency_ros.errors import InputError, NodeError, OutputError, SettingError
from saliency_ros.evaluation.metrics.position import AnnotationPosition
from saliency_ros.evaluation.run.label_pass import choose_grid
from saliency_ros.evaluation.run.progress import Progress, announce
from saliency_ros.evaluation.run.study import Study
from saliency_ros.evaluation.run.workers import LocalWorkers, Workers
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.addition import with_stored_rows
from saliency_ros.evaluation.store.run_record import RunRecord, load_position
from saliency_ros.evaluation.store.writer import Outcome, ResultWriter
from saliency_ros.outputs import protect_inputs
from saliency_ros.sources.base import Source

_log = logging.getLogger(__name__)


class Team(NamedTuple):
    """Who takes the pass over the labels, who that over the pictures, and who saves the report's pictures."""

    labels: Workers
    pictures: Workers
    local: LocalWorkers


# Takes the study, and how many of its frames are done already.
OpenWorkers: TypeAlias = Callable[[Study, int], AbstractContextManager[Team]]


def run_study(
    study: Study,
    source: Source,
    folder: Path,
    open_workers: OpenWorkers,
    progress: Progress,
    *,
    overwrite: bool = False,
    is_kept: bool = True,
    meanwhile: threading.Thread | None = None,
) -> None:
    """Begin, resume or extend the run in a folder. One that is not kept needs no pictures for a report.

    `meanwhile` runs from the first frame on, and has ended when the rows are complete.
    """
    protect_inputs(study.inputs(source), [folder / name for name in layout.OWN_FILES])
    with ExitStack() as stack:
        record = study.record(source, is_kept=is_kept)
        holder = writer = stack.enter_context(ResultWriter(folder, record, overwrite=overwrite))
        announce(source.info, progress)
        if holder.record.complete:
            progress.note(f"{folder} already holds these results; --overwrite computes them again.")
            return
        if earlier := holder.earlier:
            study = dataclasses.replace(study, stored=list(earlier.settings["models"]))
            progress.note(f"Adding {', '.join(study.measured)} to the results in {folder}.")
            writer = stack.enter_context(_writer_of_addition(folder, record))
        if writer.done:
            progress.note(f"Resuming after {writer.done} frames.")
        try:
            team = stack.enter_context(open_workers(study, writer.done))
            if not writer.done:
                writer.position = (
                    load_position(folder) if earlier else _find_position(study, source, team.labels, progress)
                )
            remaining = range(writer.done, source.info.frame_count)
            outcomes: Iterable[Outcome] = stack.enter_context(
                closing(team.pictures.measure(remaining, writer.position))
            )
            if earlier:
                outcomes = with_stored_rows(outcomes, writer.done, folder, earlier, study.names)
            _save_rows(outcomes, study, source, writer, progress, meanwhile)
            if is_kept:
                from saliency_ros.evaluation.run.illustrations import save_illustrations  # needs pandas

                save_illustrations(writer.folder, team.local, earlier=folder if earlier else None)
            writer.finish()
            holder.adopt_addition()
        except (OSError, NodeError, KeyboardInterrupt) as error:
            if not is_kept or not (writer.folder / layout.JOURNAL).exists():
                raise
            advice = f"to resume, run it again with --out {folder} and no --overwrite"
            if isinstance(error, KeyboardInterrupt):
                raise KeyboardInterrupt(advice) from None
            raise OutputError(f"{error}; {advice}") from error
    if writer.skipped:
        listing = f"; {folder / layout.RUN} lists them" * is_kept
        _log.warning("frames skipped: %d%s", len(writer.skipped), listing)


def _writer_of_addition(folder: Path, record: RunRecord) -> ResultWriter:
    from saliency_ros.evaluation.store.integrity import check_rows  # needs pandas
    from saliency_ros.evaluation.store.saved_run import SavedRun

    check_rows(SavedRun(folder))
    addition = folder / layout.ADDITION
    resumes = (addition / layout.RUN).exists() and not RunRecord.load(addition).difference(record)
    return ResultWriter(addition, record, overwrite=not resumes)


def _find_position(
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
    with progress.counting("labels", source.info.frame_count) as advance:
        position = workers.count(range(source.info.frame_count), grid, advance)
    if study.options.classes and not position.census:
        met = f"; valid classes: {', '.join(sorted(source.classes_met))}" if source.classes_met else ""
        raise SettingError(f"no label has one of the classes {study.options.classes}{met}")
    if unlabelled := source.info.frame_count - position.frames:
        _log.warning("%d of %d frames have no usable labels", unlabelled, source.info.frame_count)
    progress.note(position.census.describe())
    if warning := position.census.warning():
        _log.warning("%s", warning)
    return position


def _save_rows(
    outcomes: Iterable[Outcome],
    study: Study,
    source: Source,
    writer: ResultWriter,
    progress: Progress,
    meanwhile: threading.Thread | None,
) -> None:
    with progress.counting(study.command, source.info.frame_count, writer.done) as advance:
        for outcome in outcomes:
            if outcome.skipped is not None:
                _log.warning("skipped frame %s: %s", outcome.name, outcome.skipped)
            elif meanwhile and not meanwhile.ident:
                meanwhile.start()
            writer.add(outcome)
            advance(1)
    if meanwhile and meanwhile.ident:
        meanwhile.join()
    if writer.done == len(writer.skipped):
        cause = f": {writer.skipped[0]['reason']}" if writer.skipped else ""
        raise InputError(f"{source.info} has no usable frame{cause}")
