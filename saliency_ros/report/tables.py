"""The report's tables as text, with the published numbers beside ours where the run repeats the study."""

import math
from dataclasses import dataclass, field

import pandas as pd

from saliency_ros.attention.scores import THRESHOLDS
from saliency_ros.evaluation.metrics import MAP_METRICS
from saliency_ros.evaluation.results import Results
from saliency_ros.evaluation.summary import Summary
from saliency_ros.report import published
from saliency_ros.report.charts import baseline_label

SHOWN_BUDGETS = (0.05, 0.1, 0.2)
_TEST_NAMES = {"anova": "one-way ANOVA", "rm_anova": "repeated-measures ANOVA", "friedman": "Friedman"}


@dataclass(frozen=True)
class Cell:
    """Our value, and under it a second one: the published value, or an interval."""

    text: str
    aside: str = ""
    strong: bool = False


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading. `groups` are (title, columns) above the header."""

    header: list[str]
    rows: list[list[Cell]]
    groups: list[tuple[str, int]] = field(default_factory=list)


def format_number(value: float, digits: int) -> str:
    """Return a number, or a dash for a missing one."""
    return "–" if math.isnan(value) else f"{value:.{digits}f}".replace("-", "−")


def found_table(summary: Summary) -> Table:
    """The share of objects found at a few budgets, best first."""
    shares = summary.found.set_index(["baseline", "model", "budget"])["found"].unstack()
    rows = [
        [
            Cell(baseline_label(model) if baseline else model),
            *(Cell(f"{100 * row[b]:.0f} %") for b in SHOWN_BUDGETS),
        ]
        for (baseline, model), row in shares.sort_values(SHOWN_BUDGETS[1], ascending=False).iterrows()
    ]
    return Table(["pixel budget", *(f"{100 * budget:.0f} %" for budget in SHOWN_BUDGETS)], rows)


def means_table(results: Results) -> Table:
    """The mean of each metric, for the models and the baselines."""
    baselines = results.baseline_frames.assign(model=results.baseline_frames["model"].map(baseline_label))
    means = pd.concat([results.frames, baselines]).groupby("model", sort=False)[list(MAP_METRICS)].mean()
    rows = [[Cell(model), *(Cell(format_number(v, 4)) for v in row)] for model, row in means.iterrows()]
    return Table(["model", "energy", "entropy", "MAE", *(f"share ≥ {level}" for level in THRESHOLDS)], rows)


def tests_table(summary: Summary, metric: str, compare: bool) -> Table:
    """Whether the models differ in a metric."""
    rows = []
    for test in summary.tests[summary.tests["metric"] == metric].itertuples():
        symbol = f"χ²({test.df})" if test.df_error is None else f"F({test.df}, {test.df_error})"
        printed = published.STATISTICS.get((metric, test.test), "") if compare else ""
        statistic = Cell(f"{symbol} = {test.statistic:.2f}", printed)
        rows.append([Cell(_TEST_NAMES[test.test]), statistic, Cell(_p(test.p_value))])
    return Table(["test", "statistic", "p"], rows)


def tukey_table(summary: Summary, compare: bool) -> Table:
    """Table 1."""
    rows = []
    for pair in summary.tukey.itertuples():
        names, ours = (pair.a, pair.b), (pair.difference, pair.low, pair.high)
        if compare and names not in published.TUKEY:
            names, ours = (pair.b, pair.a), (-pair.difference, -pair.high, -pair.low)
        printed = [format_number(v, 2) for v in published.TUKEY[names]] if compare else [""] * 3
        values = [Cell(format_number(value, 3), aside) for value, aside in zip(ours, printed, strict=True)]
        rows.append([Cell(" − ".join(names)), *values, Cell(_p(pair.p_value), _p(0) if compare else "")])
    return Table(["contrast", "difference", "lower", "upper", "p"], rows)


def nemenyi_table(summary: Summary, metric: str, compare: bool) -> Table:
    """Tables 2 to 4, as lower triangles."""
    pairs = summary.nemenyi[summary.nemenyi["metric"] == metric]
    rows: dict[str, list[Cell]] = {}
    for pair in pairs.itertuples():
        printed = _p(published.NEMENYI[metric].get(frozenset({pair.a, pair.b}), 0), 2) if compare else ""
        rows.setdefault(pair.b, [Cell(pair.b)]).append(Cell(_p(pair.p_value), printed))
    return Table(["", *pairs["a"].unique()], list(rows.values()))


def salient_table(results: Results, summary: Summary, compare: bool) -> Table:
    """Table 5, with the best model at each threshold in bold."""
    rows = []
    for class_name, counts in summary.salient_objects.groupby("class", sort=False):
        percent = counts.set_index(["threshold", "model"])["percent"].to_dict()
        cells = [Cell(class_name), Cell(str(counts["n"].iloc[0]))]
        for level in THRESHOLDS:
            best = max(percent[level, model] for model in results.models)
            for model in results.models:
                printed = published.SALIENT_PERCENT.get((class_name, model, level)) if compare else None
                aside = "" if printed is None else f"{printed:.1f}"
                cells.append(Cell(f"{percent[level, model]:.1f}", aside, 0 < percent[level, model] == best))
        rows.append(cells)
    groups = [("", 2), *((f"threshold {level}", len(results.models)) for level in THRESHOLDS)]
    return Table(["class", "n", *results.models * len(THRESHOLDS)], rows, groups)


def _p(value: float, digits: int = 3) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.{digits}f}"
