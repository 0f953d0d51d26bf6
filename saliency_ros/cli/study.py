"""What `evaluate`, `replay` and `render` share: from arguments to a study, and from its rows to a report."""

import importlib
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from saliency_ros.cli.arguments import check_pair, input_options, new_path
from saliency_ros.cli.progress import announce, progress_bar
from saliency_ros.errors import NodeError, OutputError, SettingError
from saliency_ros.evaluation.metrics.protocols import PROTOCOLS, TEXT
from saliency_ros.evaluation.run.runner import find_position, measure_remaining
from saliency_ros.evaluation.run.saved_maps import PLAIN, SavedMaps
from saliency_ros.evaluation.run.study import LocalWorkers, Study, Workers
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.writer import ResultWriter
from saliency_ros.models.plugin import Plugin
from saliency_ros.models.selection import check_name, choose_models
from saliency_ros.outputs import protect_inputs
from saliency_ros.paths import user_path
from saliency_ros.sources.base import Source
from saliency_ros.sources.recognise import open_source


def plan_study(arguments: Namespace) -> tuple[Study, Source]:
    """Check the settings and open the input."""
    folders, assignments = getattr(arguments, "maps", []), dict(arguments.set)
    names = [] if arguments.models == ["none"] else [n for n in arguments.models if n not in dict(folders)]
    models = choose_models(names, assignments) if names or not folders else []
    used = {part.name for choice in models for part in choice.with_parts()}
    for key in assignments:
        if key.partition(".")[0] not in used:
            raise SettingError(f"--set {key} would have no effect; the chosen models: {', '.join(names)}")
    for part in (part for choice in models for part in choice.with_parts()):
        if "prior" not in part.settings and (
            idle := [key for key in part.settings if key.startswith("prior_")]
        ):
            raise SettingError(f"--set {part.name}.{idle[0]} has no effect without {part.name}.prior")
    for name, _ in folders:
        check_name(name)
    if len(dict(folders)) < len(folders):
        raise SettingError("two --maps have the same name")
    check_pair(getattr(arguments, "pair", []), [*names, *dict(folders)])

    options = input_options(arguments)
    source = open_source(arguments.input, options)
    for choice in () if source.info.consecutive else models:
        if (model := choice.create()).history_frames and not isinstance(model, Plugin):
            note = (
                f"{choice.name} looks at earlier frames, but these count as stills; --fps makes them a video."
            )
            source.info.notes.append(note)
    saved = [SavedMaps.open(name, user_path(folder), source.info) for name, folder in folders]
    source.info.notes.extend(
        f"The maps of {maps.name} are {maps.kind}: each is scaled to a peak of 1."
        for maps in saved
        if maps.kind != PLAIN
    )
    protocol = PROTOCOLS[getattr(arguments, "protocol", TEXT.name)]
    return Study(arguments.command, options, models, saved, protocol), source


@contextmanager
def results_for(study: Study, source: Source, arguments: Namespace) -> Iterator[ResultWriter]:
    """Hold the folder of results, and write the report when the block has completed them."""
    folder = arguments.out or new_path()
    protect_inputs(study.inputs(source), [folder / name for name in layout.OWN_FILES])
    with ResultWriter(folder, study.record(source), overwrite=arguments.overwrite) as writer:
        announce(source)
        if arguments.input is None and source.info.synthetic:
            print("For real data, name an input or run `saliency download kitti`.", flush=True)
        if writer.record.complete:
            print(f"{folder} already holds these results; --overwrite computes them again.", flush=True)
        elif writer.done:
            print(f"Resuming after {writer.done} frames.", flush=True)
        try:
            yield writer
            from saliency_ros.cli.reporting import report_on

            report_on(folder, arguments.pair)
        except (OSError, NodeError, KeyboardInterrupt) as error:
            if not (folder / layout.JOURNAL).exists() and not writer.record.complete:
                raise
            advice = f"to resume, run it again with --out {folder} and no --overwrite"
            if isinstance(error, KeyboardInterrupt):
                raise KeyboardInterrupt(advice) from None
            raise OutputError(f"{error}; {advice}") from error


def complete(
    writer: ResultWriter, here: LocalWorkers, arguments: Namespace, *, labels: Workers, pictures: Workers
) -> None:
    """Take what is left of both passes, and save the report's pictures by the workers `here`."""
    progress = partial(_progress, here.source.info.frame_count)
    if not writer.done:
        writer.position = find_position(here.study, here.source, labels, progress)
        if writer.position:
            print(writer.position.census.describe(), flush=True)
    # The frames leave the interpreter mostly idle, so the report's libraries can load meanwhile.
    loading = threading.Thread(target=importlib.import_module, args=["saliency_ros.cli.reporting"])
    # That waits for the first frame, by which time Numba has made its own imports.
    measure_remaining(here.study, here.source, pictures, writer, progress, after_first=loading.start)
    if loading.ident:
        loading.join()
    from saliency_ros.evaluation.run.illustrations import save_illustrations
    from saliency_ros.evaluation.store.saved_run import SavedRun

    save_illustrations(SavedRun(writer.folder), here, arguments.pair)
    writer.finish()


@contextmanager
def _progress(total: int, name: str, done: int) -> Iterator[Callable[[int], object]]:
    with progress_bar(name, total, done=done) as bar:
        yield bar.update
