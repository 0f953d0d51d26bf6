"""`saliency report`."""

import logging
from argparse import Namespace
from pathlib import Path

from saliency_ros.errors import OutputError
from saliency_ros.evaluation import layout
from saliency_ros.evaluation.results import Results

_log = logging.getLogger(__name__)
_HEADLINE_BUDGET = 0.1


def run(arguments: Namespace) -> None:
    """Make the tables and the report again."""
    report_on(arguments.folder)


def report_on(folder: Path) -> None:
    """Write the tables and the report of a complete run, and name the report."""
    results = Results(folder)
    record = results.record
    if not record.complete:
        raise OutputError(f"the run in {folder} is unfinished; run the same command again to resume it")

    # SciPy and Matplotlib take a second to load, which a failing command should not wait for.
    from saliency_ros.evaluation.summary import summarise
    from saliency_ros.report.page import write_report

    summary = summarise(results)
    summary.save(results)
    write_report(results, summary)

    if record.skipped:
        _log.warning("%d frames were skipped; %s lists them", len(record.skipped), folder / layout.RUN)
    for note in summary.notes:
        print(note)
    found = summary.found[summary.found["budget"] == _HEADLINE_BUDGET].sort_values("found", ascending=False)
    if len(found):
        shares = (f"{r.model}{' (baseline)' * r.baseline} {100 * r.found:.0f} %" for r in found.itertuples())
        kind = "Synthetic objects" if record.input.synthetic else "Objects"
        print(f"{kind} found in {100 * _HEADLINE_BUDGET:.0f} % of the pixels: {', '.join(shares)}")
    print(f"Report: {(folder / layout.REPORT).resolve()}")
