"""The page of `saliency detect`."""

from pathlib import Path

from saliency_ros.evaluation.detection import store
from saliency_ros.evaluation.detection.accuracy import GAIN, GAIN_OVER_FIXED
from saliency_ros.evaluation.detection.findings import Findings
from saliency_ros.evaluation.detection.matching import ALL_SIZES
from saliency_ros.evaluation.detection.methods import METHODS
from saliency_ros.evaluation.store import layout
from saliency_ros.report.charts import data_uri
from saliency_ros.report.gallery import Panel
from saliency_ros.report.page import render_page
from saliency_ros.report.tables import Cell, Table, estimate, format_number


def write_detection_report(findings: Findings, folder: Path) -> None:
    """Write the report from what the folder holds."""
    pictures = {
        role: [
            Panel(
                data_uri("image/jpeg", (folder / store.PICTURES / Path(one["file"]).name).read_bytes()),
                one["caption"],
            )
            for one in listed
        ]
        for role, listed in findings.record.pictures.items()
    }
    render_page(
        "detection.html",
        folder / layout.REPORT,
        findings=findings,
        run=findings.record,
        pictures=pictures,
        sure_score=store.SURE_SCORE,
        ap_table=_accuracy_table(findings, "ap"),
        recall_table=_accuracy_table(findings, "recall"),
        time_table=_time_table(findings),
    )


def _accuracy_table(findings: Findings, measure: str) -> Table:
    rows, known = [], findings.accuracy.dropna(subset=[measure])
    for (category, name, size), own in known.groupby(["category", "label_class", "size"], sort=False):
        figures = own.set_index("method")[[measure, f"{measure}_low", f"{measure}_high"]]
        heading = ", ".join(filter(None, [category, name, size * (size != ALL_SIZES)]))
        row = [Cell(heading), Cell(str(own["objects"].iloc[0]))]
        values = figures.loc[list(METHODS), measure]
        row += [
            Cell(format_number(value, 1), strong=value == values.max() > values.min()) for value in values
        ]
        for value, low, high in figures.loc[[GAIN, GAIN_OVER_FIXED]].to_numpy().tolist():
            cell = estimate(value, low, high, 1)
            row.append(Cell(cell.text, interval=cell.interval, shade=0.4 * ((low > 0) - (high < 0))))
        rows.append(row)
    header = ["", "objects", *map(_spoken, METHODS), "letterbox", "fixed tiles"]
    return Table(header, rows, [("", 2 + len(METHODS)), ("gain of focus over", 2)])


def _time_table(findings: Findings) -> Table:
    rows = []
    for method, own in findings.times.groupby("method", sort=False):
        medians = own[[*store.TIME_PARTS, "total_ms"]].median()
        figures = [*medians, own["total_ms"].quantile(0.95), own["boxes"].mean(), own["sure_boxes"].mean()]
        rows.append([Cell(_spoken(method)), *(Cell(format_number(value, 1)) for value in figures)])
    times = ["prior and picture", "detector", "way back", "whole", "whole, 95th percentile"]
    header = ["", *times, "all", f"from a score of {store.SURE_SCORE}"]
    return Table(header, rows, [("", 1), ("milliseconds a frame", len(times)), ("boxes a frame", 2)])


def _spoken(method: str) -> str:
    return method.replace("_", " ")
