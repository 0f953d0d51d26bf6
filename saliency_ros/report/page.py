"""Puts figures and tables together into report.html."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import jinja2

from saliency_ros.evaluation.run.illustrations import choose_pair
from saliency_ros.evaluation.statistics.summary import Summary
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.outputs import write_whole
from saliency_ros.report import charts, figures, published, score_tables, tables
from saliency_ros.report.gallery import Gallery, position_panel

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("saliency_ros.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["svg_uri"] = charts.svg_uri


def render_page(template: str, path: Path, **content: object) -> None:
    """Write one self-contained page."""
    write_whole(path, _TEMPLATES.get_template(template).render(**content).encode(errors="backslashreplace"))


def write_report(results: SavedRun, summary: Summary, asked_pair: Sequence[str]) -> None:
    """Write the report of a run."""
    compare = published.is_comparable(results)
    salient = tables.salient_table(results, summary, compare)
    compared = [cell for row in salient.rows for cell in row if cell.aside]
    pair = choose_pair(results, asked_pair)
    render_page(
        "report.html",
        results.folder / layout.REPORT,
        results=results,
        run=results.record,
        summary=summary,
        compare=compare,
        measured=set(summary.means["metric"]),
        object_count=int(summary.found["n"].iloc[0]) if len(summary.found) else 0,
        frames_with_targets=len(results.per_frame("cc")),
        gallery=Gallery(results),
        position=position_panel(results, "All frames"),
        pair=pair,
        found_chart=partial(figures.found_figure, results, summary),
        metric_chart=partial(figures.metric_figure, results),
        proportions_chart=partial(figures.proportions_figure, results),
        pair_chart=partial(figures.pair_figure, results, pair),
        found_table=partial(score_tables.found_table, summary),
        found_by_table=partial(score_tables.found_by_table, summary),
        means_table=partial(score_tables.means_table, summary),
        differences_table=partial(score_tables.differences_table, summary),
        centre_bias_table=score_tables.centre_bias_table(summary),
        agreement_table=score_tables.agreement_table(summary),
        tests_table=partial(tables.tests_table, summary, compare=compare),
        tukey_table=tables.tukey_table(summary, compare),
        nemenyi_table=partial(tables.nemenyi_table, summary, compare=compare),
        salient_table=salient,
        equal_cells=(sum(cell.text == cell.aside for cell in compared), len(compared)),
    )
