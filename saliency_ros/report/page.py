"""Puts figures and tables together into report.html."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import jinja2
import pandas as pd

from saliency_ros.attention.scores import THRESHOLDS
from saliency_ros.evaluation.metrics.maps import PROPORTIONS
from saliency_ros.evaluation.run.illustrations import choose_pair
from saliency_ros.evaluation.statistics.summary import Summary, condition_name
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.outputs import write_whole
from saliency_ros.report import charts, published, score_tables, tables
from saliency_ros.report.gallery import Gallery, position_panel

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("saliency_ros.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template: str, path: Path, **content: object) -> None:
    """Write one self-contained page."""
    write_whole(path, _TEMPLATES.get_template(template).render(**content).encode(errors="backslashreplace"))


def write_report(results: SavedRun, summary: Summary, asked_pair: Sequence[str]) -> None:
    """Write the report of a run."""
    colours = charts.colours_of(results.models)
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
        found_chart=partial(charts.found_chart, summary.found, colours),
        metric_chart=partial(_metric_chart, results, colours),
        proportion_charts=partial(_proportion_charts, results, colours),
        pair_chart=partial(_pair_chart, results, pair),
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


def _samples(results: SavedRun, metric: str, *, baselines: bool = False) -> dict[str, pd.Series]:
    table = results.per_frame(metric, baselines=baselines)
    return {charts.model_label(model, baselines): values for model, values in table.items()}


def _metric_chart(
    results: SavedRun, colours: dict[str, str], metric: str, label: str, baselines: bool = False
) -> str:
    extra = _samples(results, metric, baselines=True) if baselines else {}
    return charts.box_chart(_samples(results, metric) | extra, label, colours)


def _pair_chart(results: SavedRun, pair: Sequence[str]) -> str:
    scores, (a, b) = results.per_frame("cc"), pair
    return charts.diagonal_chart({a: (scores[a], scores[b])}, f"CC of {a}", f"CC of {b}", {a: "#0072b2"})


def _proportion_charts(results: SavedRun, colours: dict[str, str]) -> list[str]:
    """All thresholds on one scale, and then each on its own."""
    by_level = {level: _samples(results, name) for level, name in zip(THRESHOLDS, PROPORTIONS, strict=True)}
    together = {
        condition_name(model, level): values
        for level, samples in by_level.items()
        for model, values in samples.items()
    }
    apart = [
        charts.box_chart(samples, f"share of pixels ≥ {level}", colours)
        for level, samples in by_level.items()
    ]
    return [charts.box_chart(together, "share of salient pixels", colours), *apart]
