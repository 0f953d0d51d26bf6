"""The charts of one run."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from saliency_ros.attention.scores import THRESHOLDS
from saliency_ros.evaluation.metrics.maps import PROPORTIONS
from saliency_ros.evaluation.statistics.summary import Summary, condition_name
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.report import charts

_AXIS_LABELS = {
    "energy": "mean energy",
    "entropy": "entropy (nats)",
    "mae": "mean absolute error",
    "cc": "CC",
    "auc": "AUC",
    "sauc": "sAUC",
    "flicker": "mean change of a pixel",
    **{name: f"share of pixels ≥ {level}" for name, level in zip(PROPORTIONS, THRESHOLDS, strict=True)},
}
_WITH_BASELINES = ("mae", "cc", "auc", "sauc")


def all_figures(run: SavedRun, summary: Summary) -> dict[str, Figure]:
    """Return every chart that the rows allow, by name."""
    figures = {name: metric_figure(run, name) for name in _AXIS_LABELS if not run.per_frame(name).empty}
    figures["ps"] = proportions_figure(run)
    if len(summary.found):
        figures["found"] = found_figure(run, summary)
    if run.position and run.position.counts.any():
        figures["position"] = charts.heat_chart(
            run.position.counts / run.position.frames, "share of frames with a target"
        )
    return figures


def found_figure(run: SavedRun, summary: Summary) -> Figure:
    """Objects found against the pixel budget."""
    return charts.found_chart(summary.found, charts.colours_of(run.models))


def metric_figure(run: SavedRun, metric: str) -> Figure:
    """A metric's values over the frames, for each model."""
    baselines = _samples(run, metric, baselines=True) if metric in _WITH_BASELINES else {}
    return charts.box_chart(
        _samples(run, metric) | baselines, _AXIS_LABELS[metric], charts.colours_of(run.models)
    )


def proportions_figure(run: SavedRun) -> Figure:
    """The share of salient pixels, with all thresholds on one scale."""
    samples = {
        condition_name(model, level): values
        for level, name in zip(THRESHOLDS, PROPORTIONS, strict=True)
        for model, values in _samples(run, name).items()
    }
    return charts.box_chart(samples, "share of salient pixels", charts.colours_of(run.models))


def pair_figure(run: SavedRun, pair: Sequence[str]) -> Figure:
    """Two models' CC, frame by frame."""
    scores, (a, b) = run.per_frame("cc"), pair
    return charts.diagonal_chart({a: (scores[a], scores[b])}, f"CC of {a}", f"CC of {b}", {a: "#0072b2"})


def _samples(run: SavedRun, metric: str, *, baselines: bool = False) -> dict[str, pd.Series]:
    table = run.per_frame(metric, baselines=baselines)
    return {charts.model_label(model, baselines): values for model, values in table.items()}
