"""A user's detector with and without `focus`."""

import dataclasses
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from saliency_ros.api.detection_results import DetectionResults
from saliency_ros.detector_settings import SCORE_FLOOR, SUPPRESSION, THREADS
from saliency_ros.detectors.class_names import ClassNames
from saliency_ros.detectors.loading import DetectorSpec, load_detector
from saliency_ros.errors import OutputError
from saliency_ros.evaluation.detection import store
from saliency_ros.evaluation.detection.run import run_trial
from saliency_ros.evaluation.detection.trial import Trial, plan_trial
from saliency_ros.evaluation.run.progress import Progress, announce
from saliency_ros.focus.settings import DEFAULT_PRIOR, SHRINK_OVERVIEW
from saliency_ros.outputs import scratch_folder
from saliency_ros.paths import user_path
from saliency_ros.sources.options import input_options

_log = logging.getLogger(__name__)


def detect(
    input: str | os.PathLike[str],  # noqa: A002
    detector: DetectorSpec,
    out: str | os.PathLike[str] | None = None,
    *,
    size: Sequence[int] | int | str | None = None,
    class_names: ClassNames | None = None,
    model: str | Callable[..., Any] = DEFAULT_PRIOR,
    settings: Mapping[str, object] | None = None,
    shrink_overview: bool = True,
    score_floor: float = float(SCORE_FLOOR.default),
    suppression: float = float(SUPPRESSION.default),
    threads: int = int(THREADS.default),
    overwrite: bool = False,
    progress: Progress | None = None,
    **options: object,
) -> DetectionResults:
    """Run a detector on each frame's letterbox, on fixed tiles and with `focus`, and compare the three.

    Args:
        input: As for `open_source`.
        detector: An ONNX file in YOLOX's or Ultralytics' layout, `module:function`, or a function. A function
            takes an RGB picture of `size` and returns boxes in its pixels, scores from 0 to 1, and classes
            as names or as indices into `class_names`.
        out: A folder for the COCO results, the tables and report.html. Without it, nothing stays on disk.
        size: The width and height of the detector's input, where it does not say.
        class_names: The detector's classes in order, a file of them, or "coco", where it does not say.
        model: The prior of `focus`: a model's name, a model, or a plain function.
        settings: Values by `<model>.<setting>`, such as `{"road.horizon": 0.45}`.
        shrink_overview: As for `create_focus`.
        score_floor: Boxes count from this score.
        suppression: Of two boxes of a category that overlap by more than this, the surer stays.
        threads: Threads on which ONNX Runtime runs the detector.
        overwrite: Replace other results in `out`.
        progress: As for `evaluate`.
        **options: As for `open_source`.

    Raises:
        SaliencyError: The input, the detector, a setting or `out` cannot be used; the message says why.

    Example:
        >>> def one_car(rgb):
        ...     return [[10, 5, 30, 20]], [0.9], ["car"]
        >>> results = saliency_ros.detect("demo", one_car, size=(96, 96))
        >>> list(results.ap), int(results.times["boxes"].max())
        (['letterbox', 'fixed_tiles', 'focus'], 1)
    """
    reading, progress = input_options(options), progress or Progress()
    loaded = load_detector(
        detector, size, class_names, score_floor=score_floor, suppression=suppression, threads=threads
    )
    trial = plan_trial(input, loaded, model, settings or {}, reading)
    trial = dataclasses.replace(
        trial, shrink_overview=bool(SHRINK_OVERVIEW.parse("shrink_overview", shrink_overview))
    )
    if out is None:
        with scratch_folder() as draft:
            results = _run(trial, draft, progress)
        results.folder = None
    else:
        results = _run_into(trial, user_path(out).resolve(), progress, overwrite)
    for line in results.warnings:
        _log.warning("%s", line)
    return results


def _run_into(trial: Trial, folder: Path, progress: Progress, overwrite: bool) -> DetectionResults:
    """The folder changes only once the run is complete, so a failure loses no earlier results."""
    path = Path(trial.source.info.path)
    homes = [path.parent] if path.suffix.lower() == ".json" else [path, path / "annotations"]
    if trial.source.files and folder in homes:
        raise OutputError(
            f"the COCO files in {folder} would be taken for the input's labels; choose another --out"
        )
    if not overwrite and trial.is_repeatable and all((folder / name).exists() for name in store.OWN_FILES):
        with suppress(OutputError):
            if (earlier := DetectionResults(folder)).record.is_same_run(trial.record()):
                progress.note(f"{folder} already holds these results; --overwrite computes them again.")
                return earlier
    store.check_folder(folder, trial.inputs, overwrite=overwrite)
    with scratch_folder(next(path for path in (folder, *folder.parents) if path.exists())) as draft:
        results = _run(trial, draft, progress)
        results.write_report()
        store.check_folder(folder, trial.inputs, overwrite=overwrite)  # another run may have ended meanwhile
        store.publish(draft, folder)
    results.folder = folder
    return results


def _run(trial: Trial, draft: Path, progress: Progress) -> DetectionResults:
    detector = trial.detector
    announce(trial.source.info, progress)
    threads = f", threads: {detector.threads}" if detector.threads else ""
    progress.note(
        f"Detector: {detector.name} ({detector.kind}), {detector.shape[1]}x{detector.shape[0]}{threads}"
    )
    run_trial(trial, draft, progress)
    return DetectionResults(draft)
