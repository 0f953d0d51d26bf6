"""From an input and some models to results."""

import importlib
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from saliency_ros.evaluation.metrics.protocols import TEXT
from saliency_ros.evaluation.run import cluster
from saliency_ros.evaluation.run.planning import Models, plan_study
from saliency_ros.evaluation.run.progress import Progress
from saliency_ros.evaluation.run.runner import OpenWorkers, Team, run_study
from saliency_ros.evaluation.run.study import Study
from saliency_ros.evaluation.run.workers import LocalWorkers, Workers
from saliency_ros.models.registry import DEFAULT_MODELS
from saliency_ros.outputs import scratch_folder
from saliency_ros.parallel import JOBS
from saliency_ros.paths import user_path
from saliency_ros.sources.base import Source

if TYPE_CHECKING:
    from saliency_ros.api.results import Results


def evaluate(
    input: str | os.PathLike[str] | None = None,  # noqa: A002
    models: Models = DEFAULT_MODELS,
    out: str | os.PathLike[str] | None = None,
    *,
    settings: Mapping[str, object] | None = None,
    maps: Mapping[str, str | os.PathLike[str]] | None = None,
    protocol: str = TEXT.name,
    pair: Sequence[str] = (),
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: object,
) -> "Results":
    """Score models on an input, with the metrics and statistics of both studies.

    Args:
        input: As for `open_source`.
        models: A list of names, or a dict from a name of your choice to a model's name, a model, or a
            function that takes an RGB picture and returns a map of its size from 0 to 1.
        out: A folder for the result files and report.html. Without it, nothing stays on disk. The same call
            resumes there, and one with further models computes only those.
        settings: Values by `<model>.<setting>`, such as `{"sr.size_px": 128, "mine.prior": "position"}`.
        maps: Folders of saved maps by name, each scored as a model.
        protocol: "text" follows the first study's text, "printed" the rules behind its printed numbers.
        pair: Two models for the report to compare frame by frame; by default the best two by CC.
        overwrite: Replace other results in `out`.
        jobs: Threads to work on; by default one for each core. A plain function is called by one at a time.
        scheduler: The address of a Dask scheduler, whose workers then do the work.
        progress: An object whose `note(text)` and `counting(name, total, done)` show how the run is going.
            By default notes are logged.
        **options: As for `open_source`.

    Raises:
        SaliencyError: The input, a model, a setting or `out` cannot be used; the message says why.

    Example:
        >>> def redness(rgb):
        ...     return rgb[..., 0] / 255
        >>> results = saliency_ros.evaluate("demo", models={"sr": "sr", "red": redness})
        >>> results.frames.groupby("model")["auc"].mean().idxmax()
        'sr'
    """
    threads = int(JOBS.parse("jobs", JOBS.default if jobs is None else jobs))
    study, source = plan_study(
        "evaluate", input, models, settings=settings, maps=maps, protocol=protocol, pair=pair, options=options
    )
    workers = partial(_open_workers, source, threads, scheduler)
    if out is not None:
        return run_and_report(study, source, user_path(out), workers, overwrite, progress)
    with scratch_folder() as folder:
        run_study(study, source, folder, workers, progress or Progress(), is_kept=False)
        results = _load(folder)
        results.detach()
    return results


def run_and_report(
    study: Study,
    source: Source,
    folder: Path,
    workers: OpenWorkers,
    overwrite: bool,
    progress: Progress | None,
) -> "Results":
    """Complete the run in a folder, and write its report."""
    # The frames leave the interpreter mostly idle, so the report's libraries load meanwhile. That waits for
    # the first frame, because two threads that import at once can deadlock, and Numba imports as it starts.
    loading = threading.Thread(target=importlib.import_module, args=["saliency_ros.report.page"])
    run_study(study, source, folder, workers, progress or Progress(), overwrite=overwrite, meanwhile=loading)
    results = _load(folder)
    results.write_report(study.pair)
    return results


def _load(folder: Path) -> "Results":
    from saliency_ros.api.results import load_results  # pandas and SciPy would delay the first frame

    return load_results(folder)


@contextmanager
def _open_workers(
    source: Source, jobs: int, scheduler: str | None, study: Study, _done: int
) -> Iterator[Team]:
    local = LocalWorkers(study, source, study.local_scorer(), jobs)
    with ExitStack() as stack:
        workers: Workers = (
            stack.enter_context(cluster.connect(scheduler, study, source)) if scheduler else local
        )
        yield Team(labels=workers, pictures=workers, local=local)
