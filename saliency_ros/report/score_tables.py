"""The report's tables of estimates with intervals: objects found, means, and the second study's."""

import math
from collections.abc import Callable, Sequence

import pandas as pd

from saliency_ros.evaluation.statistics.object_tables import ALL, HEADLINE_BUDGET, MAIN_BUDGETS
from saliency_ros.evaluation.statistics.summary import Summary
from saliency_ros.report.charts import model_label
from saliency_ros.report.tables import Cell, Table, estimate, format_number

METRIC_NAMES = {
    "energy": "energy",
    "entropy": "entropy",
    "mae": "MAE",
    "cc": "CC",
    "auc": "AUC",
    "sauc": "sAUC",
    "ps_25": "share ≥ 0.25",
    "ps_50": "share ≥ 0.5",
    "ps_75": "share ≥ 0.75",
    "flicker": "flicker",
}
_MAX_GROUPS = 40


def found_table(summary: Summary) -> Table:
    """The share of objects found at the main budgets, best first."""
    found = _labelled(summary.found_by[summary.found_by["by"] == ALL])
    order = found[found["budget"] == HEADLINE_BUDGET].sort_values("found", ascending=False)["label"]
    rows = _cross(found, "label", order, "budget", MAIN_BUDGETS, _found_cell)
    return Table(["pixel budget", *(f"{100 * budget:.0f} %" for budget in MAIN_BUDGETS)], rows)


def found_by_table(summary: Summary, split: str) -> Table:
    """The share found at the headline budget, for each kind of object."""
    found = summary.found_by
    found = _labelled(found[(found["by"] == split) & (found["budget"] == HEADLINE_BUDGET)])
    found = found[found["label"] != model_label("zeros", True)]
    counts, labels = found.groupby("group", sort=False)["n"].first()[:_MAX_GROUPS], found["label"].unique()
    rows = _cross(found, "group", counts.index, "label", labels, _found_cell)
    return Table(
        [split, "n", *labels], [[row[0], Cell(str(n)), *row[1:]] for row, n in zip(rows, counts, strict=True)]
    )


def means_table(summary: Summary, metrics: Sequence[str], *, ranked: bool = False) -> Table:
    """The means of some metrics, if `ranked` from the highest first metric down."""
    means = _labelled(summary.means[summary.means["metric"].isin(metrics)])
    present = [metric for metric in metrics if metric in set(means["metric"])]
    first = means[means["metric"] == metrics[0]].sort_values("mean", ascending=False)
    rows = _cross(
        means, "label", (first if ranked else means)["label"].unique(), "metric", present, _mean_cell
    )
    return Table(["model", *(METRIC_NAMES[metric] for metric in present)], rows)


def differences_table(summary: Summary, metric: str) -> Table:
    """The difference of each pair of models."""
    rows = [
        [Cell(f"{p.a} − {p.b}"), estimate(p.difference, p.low, p.high, 4), Cell(format_number(p.cohen_dz, 2))]
        for p in summary.differences[summary.differences["metric"] == metric].itertuples()
    ]
    return Table([METRIC_NAMES[metric], "difference", "Cohen’s d"], rows)


def centre_bias_table(summary: Summary) -> Table:
    """The second study's Table 3."""
    rows, metrics = [], summary.centre_bias["metric"].unique()
    for model, changes in summary.centre_bias.groupby("model", sort=False):
        rows.append([Cell(model)])
        for change in changes.itertuples():
            percent = format_number(change.change_percent, 1)
            signed = f"+{percent}" if change.change_percent > 0 else percent
            rows[-1] += [
                Cell(format_number(change.plain, 3)),
                Cell(format_number(change.centred, 3)),
                Cell(signed),
            ]
    groups = [("", 1), *((METRIC_NAMES[metric], 3) for metric in metrics)]
    return Table(["model", *["plain", "centred", "change (%)"] * len(metrics)], rows, groups)


def agreement_table(summary: Summary) -> Table:
    """The correlations of the models' CC, as a shaded lower triangle."""
    pairs = summary.agreement[summary.agreement["metric"] == "cc"]
    rows: dict[str, list[Cell]] = {}
    for pair in pairs.itertuples():
        shade = 0 if math.isnan(pair.correlation) else pair.correlation
        rows.setdefault(pair.b, [Cell(pair.b)]).append(Cell(format_number(pair.correlation, 2), shade=shade))
    return Table(["", *pairs["a"].unique()], list(rows.values()))


def _labelled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(label=list(map(model_label, table["model"], table["baseline"])))


def _mean_cell(row: dict[str, float]) -> Cell:
    return estimate(row["mean"], row["low"], row["high"], 3)


def _found_cell(row: dict[str, float]) -> Cell:
    return estimate(row["found"], row["low"], row["high"], 0, scale=100)


def _cross(
    table: pd.DataFrame,
    down: str,
    headings: Sequence[str],
    across: str,
    columns: Sequence[object],
    cell: Callable[[dict[str, float]], Cell],
) -> list[list[Cell]]:
    cells = {(row[down], row[across]): cell(row) for row in table.to_dict("records")}
    return [[Cell(name), *(cells.get((name, column), Cell("–")) for column in columns)] for name in headings]
