"""Tables as text, and those of the first study, with its published numbers where the run repeats it."""

import dataclasses
import math
from dataclasses import dataclass, field

from saliency_ros.attention.scores import THRESHOLDS
from saliency_ros.evaluation.statistics.summary import Summary
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.report import published

_EFFECT_NAMES = {"eta_squared": "η²", "partial_eta_squared": "η²ₚ", "kendall_w": "W"}
_TEST_NAMES = {"anova": "one-way ANOVA", "rm_anova": "repeated measures", "friedman": "Friedman"}


@dataclass(frozen=True)
class Cell:
    """Our value, and under it the published value or its interval. `shade` runs from -1 to 1."""

    text: str
    aside: str = ""
    strong: bool = False
    interval: str = ""
    shade: float = 0


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading. `groups` are (title, columns) above the header."""

    header: list[str]
    rows: list[list[Cell]]
    groups: list[tuple[str, int]] = field(default_factory=list)


def format_number(value: float, digits: int) -> str:
    """Return a number, or a dash for a missing one."""
    return "–" if math.isnan(value) else f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def estimate(value: float, low: float, high: float, digits: int, scale: float = 1) -> Cell:
    """Return a value with its interval under it."""
    low_text, high_text = (format_number(scale * bound, digits) for bound in (low, high))
    return Cell(
        format_number(scale * value, digits), interval="" if math.isnan(low) else f"{low_text} to {high_text}"
    )


def tests_table(summary: Summary, metric: str, compare: bool) -> Table:
    """Whether the models differ in a metric, and by how much."""
    rows, has_blocks = [], summary.resampler.length > 1
    for test in summary.tests[summary.tests["metric"] == metric].itertuples():
        symbol = f"χ²({test.df})" if test.df_error is None else f"F({test.df}, {test.df_error})"
        printed = published.STATISTICS.get((metric, test.test), "") if compare else ""
        statistic = Cell(f"{symbol} = {test.statistic:.2f}", printed)
        effect = estimate(test.effect_size, test.effect_low, test.effect_high, 2)
        effect = dataclasses.replace(effect, text=f"{_EFFECT_NAMES[test.effect]} = {effect.text}")
        by_block = [Cell(_p(test.p_value_blocks))] * has_blocks
        rows.append([Cell(_TEST_NAMES[test.test]), statistic, Cell(_p(test.p_value)), *by_block, effect])
    return Table(["test", "statistic", "p", *["p by block"] * has_blocks, "effect"], rows)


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
    return Table(["", *(name.replace("@", " @") for name in pairs["a"].unique())], list(rows.values()))


def salient_table(results: SavedRun, summary: Summary, compare: bool) -> Table:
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
    return "< 0.001" if value < 0.001 else format_number(value, digits)
