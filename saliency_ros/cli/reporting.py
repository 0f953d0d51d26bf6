"""From a folder of results to its report, for every command that makes one."""

import logging
import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from saliency_ros.errors import OutputError, SettingError
from saliency_ros.evaluation import layout
from saliency_ros.evaluation.object_tables import HEADLINE_BUDGET
from saliency_ros.evaluation.results import Results

_log = logging.getLogger(__name__)


def report_on(folder: Path, pair: Sequence[str]) -> None:
    """Write the tables and the report of a complete run, and name the report."""
    results = complete_results(folder)
    check_pair(pair, results.models)

    # SciPy and Matplotlib take a second to load, which a failing command should not wait for.
    from saliency_ros.evaluation.summary import summarise
    from saliency_ros.report.page import write_report

    summary = summarise(results)
    summary.save(results)
    write_report(results, summary, pair)

    record = results.record
    if record.skipped:
        _log.warning("frames skipped: %d; %s lists them", len(record.skipped), folder / layout.RUN)
    if warning := results.in_sample_warning():
        _log.warning("%s", warning)
    for note in summary.notes:
        print(note)
    found = summary.found[summary.found["budget"] == HEADLINE_BUDGET].sort_values("found", ascending=False)
    if len(found):
        shares = (f"{r.model}{' (baseline)' * r.baseline} {100 * r.found:.0f} %" for r in found.itertuples())
        kind = "Synthetic objects" if record.input.synthetic else "Objects"
        print(f"{kind} found in {100 * HEADLINE_BUDGET:.0f} % of the pixels: {', '.join(shares)}")
    print(f"Report: {(folder / layout.REPORT).resolve()}")


def check_pair(pair: Sequence[str], models: Sequence[str]) -> None:
    """Refuse a `--pair` that is not two of the run's models."""
    if pair and (len(pair) != 2 or len(set(pair) & set(models)) != 2):
        raise SettingError(f"--pair must name two of {', '.join(models)}")


def new_path(ending: str = "") -> Path:
    """Return a time-stamped path. The process's id keeps apart runs that start in the same second."""
    return Path("saliency_results", f"{datetime.now().astimezone():%Y-%m-%d_%H-%M-%S}_{os.getpid()}{ending}")


def complete_results(folder: Path) -> Results:
    """Return the results in a folder, and refuse those of an unfinished run."""
    results = Results(folder)
    if not results.record.complete:
        raise OutputError(f"the run in {folder} is unfinished; its command, without --overwrite, resumes it")
    return results
