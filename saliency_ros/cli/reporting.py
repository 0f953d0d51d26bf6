"""From a folder of results to its report, for every command that makes one.

Its libraries take most of a second to load, so commands that first measure import it late.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

from saliency_ros.cli.arguments import check_pair
from saliency_ros.errors import OutputError
from saliency_ros.evaluation.statistics.object_tables import HEADLINE_BUDGET
from saliency_ros.evaluation.statistics.summary import summarise
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.integrity import check_rows
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.report.page import write_report

_log = logging.getLogger(__name__)


def report_on(folder: Path, pair: Sequence[str]) -> None:
    """Write the tables and the report of a complete run, and name the report."""
    results = complete_results(folder)
    check_pair(pair, results.models)

    summary = summarise(results)
    write_report(results, summary, pair)
    summary.save(results)

    record = results.record
    if record.skipped:
        _log.warning("frames skipped: %d; %s lists them", len(record.skipped), folder / layout.RUN)
    for warning in filter(None, [results.in_sample_warning(), results.sauc_warning()]):
        _log.warning("%s", warning)
    for note in summary.notes:
        print(note)
    found = summary.found[summary.found["budget"] == HEADLINE_BUDGET].sort_values("found", ascending=False)
    if len(found):
        shares = (f"{r.model}{' (baseline)' * r.baseline} {100 * r.found:.0f} %" for r in found.itertuples())
        kind = "Synthetic objects" if record.input.synthetic else "Objects"
        print(f"{kind} found in {100 * HEADLINE_BUDGET:.0f} % of the pixels: {', '.join(shares)}")
    print(f"Report: {(folder / layout.REPORT).resolve()}")


def complete_results(folder: Path) -> SavedRun:
    """Return the results in a folder, and refuse damaged ones and those of an unfinished run."""
    results = SavedRun(folder)
    if not results.record.complete:
        raise OutputError(f"the run in {folder} is unfinished; its command, without --overwrite, resumes it")
    check_rows(results)
    return results
