"""Takes every frame through the three methods, and into a folder."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from saliency_ros.errors import FrameError, InputError, SettingError
from saliency_ros.evaluation.detection import store
from saliency_ros.evaluation.detection.accuracy import Tally
from saliency_ros.evaluation.detection.coco_files import CocoFiles
from saliency_ros.evaluation.detection.examples import Examples, labelled_changes, unlabelled_changes
from saliency_ros.evaluation.detection.matching import match
from saliency_ros.evaluation.detection.methods import FOCUS, Answer, Methods
from saliency_ros.evaluation.detection.store import DetectRecord
from saliency_ros.evaluation.detection.trial import Trial
from saliency_ros.evaluation.detection.truth import Items, detected_items, labelled_items
from saliency_ros.evaluation.run.progress import Progress
from saliency_ros.evaluation.store.csv_text import encode_rows
from saliency_ros.frame import Frame
from saliency_ros.labels import PEOPLE, VEHICLES, category_of
from saliency_ros.sources.base import Entry
from saliency_ros.sources.targets import target_filter

_log = logging.getLogger(__name__)


def run_trial(trial: Trial, folder: Path, progress: Progress) -> None:
    """Write all but the report into an empty folder. One thing runs at a time, so that the times hold."""
    record, info = trial.record(), trial.source.info
    methods = Methods(
        trial.detector, trial.prior.create(), trial.position.create(), shrink_overview=trial.shrink_overview
    )
    tally, detected_counts = Tally(), Counter[str]()
    # Where any frame has labels, only those frames say what was gained.
    of_labelled, of_unlabelled = Examples(), Examples()
    with (
        CocoFiles(folder) as coco,
        (folder / store.TIMES).open("wb") as times,
        progress.counting("detect", info.frame_count) as advance,
    ):
        last = None
        times.write(encode_rows([store.TIME_COLUMNS]))
        for index, entry, frame, labelled in _usable_frames(trial, record, advance):
            answers = methods(frame, follows=info.consecutive and last == (index - 1, entry.sequence))
            last, image_id = (index, entry.sequence), index + 1
            detected = {
                key: detected_items(one.found, trial.detector.class_names) for key, one in answers.items()
            }
            coco.add(image_id, entry, frame.rgb.shape[:2], labelled, detected)
            times.write(encode_rows(_time_rows(image_id, entry, answers)))
            name = f"{entry.sequence}/{entry.name}" if info.names_repeat else entry.name
            if labelled is None:
                of_unlabelled.add(name, frame.rgb, answers, unlabelled_changes(detected))
            else:
                matches = {method: match(items, labelled) for method, items in detected.items()}
                tally.add(entry.sequence, labelled, detected, matches)
                of_labelled.add(name, frame.rgb, answers, labelled_changes(labelled, detected, matches))
                detected_counts.update(detected[FOCUS].classes.tolist())
            record.frames += 1
            if fault := answers[FOCUS].view.fault:
                record.prior_faults += 1
                record.first_prior_fault = record.first_prior_fault or fault
        if not record.frames:
            cause = f": {record.skipped[0]['reason']}" if record.skipped else ""
            raise InputError(f"{info} has no usable frame{cause}")
        if trial.options.classes and not tally.label_counts:
            raise SettingError(f"no label has one of the classes {trial.options.classes}")
        _match_classes(record, trial.detector.class_names, tally.label_counts, detected_counts)
        coco.finish(record.categories)

    accuracy, record.resampled = tally.table(record.categories, info.consecutive)
    (folder / store.ACCURACY).write_bytes(encode_rows([accuracy.columns, *accuracy.to_numpy().tolist()]))
    examples = of_labelled if tally.frames else of_unlabelled
    record.labelled_frames, record.in_sample = tally.frames, dict(+methods.in_sample)
    record.changes, record.pictures = examples.changes, examples.save(folder)
    record.save(folder)


def _usable_frames(
    trial: Trial, record: DetectRecord, advance: Callable[[int], object]
) -> Iterator[tuple[int, Entry, Frame, Items | None]]:
    is_target = target_filter(trial.options.classes or "all")
    for index, entry in enumerate(trial.source.entries()):
        try:
            frame = entry.load()
            labelled = (
                None if frame.labels is None else labelled_items(frame.labels, frame.rgb.shape[:2], is_target)
            )
        except FrameError as error:
            _log.warning("skipped frame %s: %s", entry.name, error)
            record.skipped.append({"sequence": entry.sequence, "frame": entry.name, "reason": str(error)})
        else:
            yield index, entry, frame, labelled
        advance(1)


def _time_rows(image_id: int, entry: Entry, answers: Mapping[str, Answer]) -> Iterator[list[object]]:
    for method, (_, found, times_ms) in answers.items():
        counts = len(found.scores), int((found.scores >= store.SURE_SCORE).sum())
        rounded = (round(time, 3) for time in (*times_ms, sum(times_ms)))
        yield [image_id, entry.sequence, entry.name, method, *counts, *rounded]


def _match_classes(
    record: DetectRecord, class_names: list[str], labelled: Counter[str], detected: Counter[str]
) -> None:
    shared = set(map(category_of, labelled)) & set(map(category_of, class_names))
    record.categories = sorted(shared, key=lambda name: (name != VEHICLES, name != PEOPLE, name))
    record.unmatched_labels, record.unmatched_detections = (
        {name: count for name, count in counts.most_common() if category_of(name) not in shared}
        for counts in (labelled, detected)
    )
