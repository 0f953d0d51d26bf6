"""Two runs against each other, as Duthon, Quinton and Colomb set their two data sets."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from saliency_ros.errors import OutputError
from saliency_ros.evaluation.metrics.auc import TARGET_METRICS
from saliency_ros.evaluation.statistics import effects, object_tables
from saliency_ros.evaluation.statistics.resampling import Resampler
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.report import charts
from saliency_ros.report.gallery import position_panel
from saliency_ros.report.page import render_page
from saliency_ros.report.score_tables import METRIC_NAMES
from saliency_ros.report.tables import Cell, Table, estimate, format_number

_NAMES = {
    "found": f"objects found in {100 * object_tables.HEADLINE_BUDGET:g} % of the pixels",
    **METRIC_NAMES,
}
_METRICS = ("found", *TARGET_METRICS, "mae", "energy", "entropy", "flicker")


def write_comparison(first: SavedRun, second: SavedRun, path: Path) -> None:
    """Write a page on the models that both runs have."""
    models = [model for model in first.models if model in second.models]
    if not models:
        raise OutputError(f"{first.folder} and {second.folder} have no model in common")
    runs = {"A": first, "B": second}
    both = _scores(first).merge(_scores(second), on=["model", "baseline", "metric"], suffixes=("_a", "_b"))
    both = both[(both["model"] != "zeros") | ~both["baseline"]]
    both["label"] = list(map(charts.model_label, both["model"], both["baseline"]))
    colours = charts.colours_of(models)
    sections = [
        (_NAMES[metric], _chart(rows, _NAMES[metric], colours), _table(rows), _rank_correlation(rows))
        for metric in _METRICS
        if len(rows := both[both["metric"] == metric])
    ]
    ours, theirs = (_choices(run, models) for run in runs.values())
    differing = [name for name in ours if ours[name] != theirs[name]]
    positions = [panel for name, run in runs.items() for panel in position_panel(run, name)]
    path.parent.mkdir(parents=True, exist_ok=True)
    render_page(
        "comparison.html", path, runs=runs, sections=sections, differing=differing, positions=positions
    )


def _choices(results: SavedRun, models: list[str]) -> dict[str, object]:
    """Return what, besides the input and its targets, decides a run's scores."""
    settings = results.record.settings
    return {
        **{model: (settings["models"][model], settings.get("weights", {}).get(model)) for model in models},
        "the protocol": results.protocol,
        "sAUC": results.record.sauc_weighting,
    }


def _scores(results: SavedRun) -> pd.DataFrame:
    resampler = Resampler(results)
    found = object_tables.found_by(results, resampler)
    found = found[(found["by"] == object_tables.ALL) & (found["budget"] == object_tables.HEADLINE_BUDGET)]
    tables = [effects.means(results, resampler), found.assign(metric="found", mean=found["found"])]
    columns = ["model", "baseline", "metric", "mean", "low", "high"]
    return pd.concat([table[columns] for table in tables if len(table)])


def _chart(rows: pd.DataFrame, name: str, colours: dict[str, str]) -> Figure:
    points = {row.label: ([row.mean_a], [row.mean_b]) for row in rows.itertuples()}
    return charts.diagonal_chart(points, f"A: {name}", f"B: {name}", colours)


def _table(rows: pd.DataFrame) -> Table:
    ranked = rows.sort_values("mean_a", ascending=False).itertuples()
    cells = [
        [Cell(r.label), estimate(r.mean_a, r.low_a, r.high_a, 3), estimate(r.mean_b, r.low_b, r.high_b, 3)]
        for r in ranked
    ]
    return Table(["model", "A", "B"], cells)


def _rank_correlation(rows: pd.DataFrame) -> str:
    ranks = rows.loc[~rows["baseline"], ["mean_a", "mean_b"]].rank()
    return format_number(ranks.corr().iat[0, 1], 2) if len(ranks) > 2 else ""
