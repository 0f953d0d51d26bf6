"""Puts figures and tables together into report.html."""

from functools import partial

import jinja2
import pandas as pd

from saliency_ros.attention.scores import THRESHOLDS
from saliency_ros.evaluation import layout
from saliency_ros.evaluation.metrics import PROPORTIONS
from saliency_ros.evaluation.results import Results
from saliency_ros.evaluation.summary import Summary, condition_name
from saliency_ros.report import charts, published, tables
from saliency_ros.report.gallery import Gallery

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("saliency_ros.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_report(results: Results, summary: Summary) -> None:
    """Write the one self-contained page."""
    colours = charts.colours_of(results.models)
    compare = published.is_comparable(results)
    has_objects = not summary.found.empty
    salient = tables.salient_table(results, summary, compare)
    compared = [cell for row in salient.rows for cell in row if cell.aside]
    page = _TEMPLATES.get_template("report.html").render(
        run=results.record,
        protocol=results.protocol,
        notes=summary.notes,
        compare=compare,
        # The study numbers its galleries alphabetically.
        ranked_models=sorted(results.models),
        labelled=results.frames["mae"].notna().any(),
        object_count=int(summary.found["n"].iloc[0]) if has_objects else 0,
        gallery=Gallery(results),
        found_chart=partial(charts.found_chart, summary.found, colours),
        metric_chart=partial(_metric_chart, results, colours),
        proportion_charts=partial(_proportion_charts, results, colours),
        found_table=partial(tables.found_table, summary),
        means_table=tables.means_table(results),
        tests_table=partial(tables.tests_table, summary, compare=compare),
        tukey_table=tables.tukey_table(summary, compare),
        nemenyi_table=partial(tables.nemenyi_table, summary, compare=compare),
        salient_table=salient,
        agreement=(sum(cell.text == cell.aside for cell in compared), len(compared)),
    )
    layout.write_whole(results.folder / layout.REPORT, page.encode(errors="backslashreplace"))


def _samples(frames: pd.DataFrame, metric: str) -> dict[str, pd.Series]:
    return {model: values.dropna() for model, values in frames.groupby("model", sort=False)[metric]}


def _metric_chart(
    results: Results, colours: dict[str, str], metric: str, label: str, baselines: bool = False
) -> str:
    samples = _samples(results.frames, metric)
    if baselines:
        extra = _samples(results.baseline_frames, metric)
        samples |= {charts.baseline_label(name): values for name, values in extra.items()}
    return charts.box_chart(samples, label, colours)


def _proportion_charts(results: Results, colours: dict[str, str]) -> list[str]:
    """All thresholds on one scale, and then each on its own."""
    by_level = {
        level: _samples(results.frames, name) for level, name in zip(THRESHOLDS, PROPORTIONS, strict=True)
    }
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
