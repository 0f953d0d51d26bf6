"""What `evaluate` and `replay` share: from arguments to a study, and from its rows to a named report."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from saliency_ros.cli.commands.report import report_on
from saliency_ros.cli.progress import progress_bar
from saliency_ros.errors import OutputError, SettingError
from saliency_ros.evaluation.protocols import PROTOCOLS
from saliency_ros.evaluation.runner import Study, run_study
from saliency_ros.evaluation.scorer import Scorer
from saliency_ros.evaluation.writer import ResultWriter
from saliency_ros.models.registry import split_names
from saliency_ros.models.selection import ModelChoice, choose_models
from saliency_ros.sources.recognise import open_source


def chosen_models(arguments: Namespace) -> list[ModelChoice]:
    """Return the models of `--models` and `--set`."""
    names, assignments = split_names(arguments.models), dict(arguments.set)
    models = choose_models(names, assignments)
    for key in assignments:
        if key.partition(".")[0] not in names:
            raise SettingError(f"--set {key} would have no effect; the chosen models: {', '.join(names)}")
    return models


def plan_study(arguments: Namespace) -> Study:
    """Check the settings and open the input."""
    models = chosen_models(arguments)
    return Study(arguments.command, open_source(arguments.input), models, PROTOCOLS[arguments.protocol])


@contextmanager
def results_for(study: Study, arguments: Namespace) -> Iterator[ResultWriter]:
    """Hold the folder of results, and write the report when the block has completed them."""
    folder = arguments.out or _new_folder()
    with ResultWriter(folder, study.record(), overwrite=arguments.overwrite) as writer:
        print(f"Input: {study.source.info}", flush=True)
        if arguments.input is None and study.source.info.synthetic:
            print("For real data, name an input or run `saliency download kitti`.", flush=True)
        if writer.record.complete:
            print(f"{folder} already holds these results; --overwrite computes them again.", flush=True)
        elif writer.done:
            print(f"Resuming after {writer.done} frames.", flush=True)
        try:
            yield writer
        except OSError as error:
            raise OutputError(f"{error}; to resume, run the same command with --out {folder}") from error
        report_on(folder)


def measure(study: Study, scorer: Scorer, writer: ResultWriter, jobs: int) -> None:
    """Run the study with a progress bar."""
    with progress_bar(study.command, study.source.info.frame_count, done=writer.done) as bar:
        run_study(study, scorer, writer, jobs=jobs, on_frame=bar.update)


def _new_folder() -> Path:
    name = datetime.now().astimezone().strftime("%Y-%m-%d_%H-%M-%S")
    candidates = (Path("saliency_results", f"{name}_{number}" if number > 1 else name) for number in count(1))
    return next(folder for folder in candidates if not folder.exists())
