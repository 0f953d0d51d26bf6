"""Charts. Each is narrow enough to stay legible on a phone."""

import base64
import io
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

_BASELINE_COLOUR = "#777777"
_PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#8c510a"),
    *("#b2182b", "#1b7837", "#003c60", "#a6a600", "#fb8072", "#35978f", "#c51b7d", "#222222"),
)
_WIDTH_IN = 4.6
_MAX_VECTOR_POINTS = 1000
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "saliency_ros"}


def colours_of(models: Sequence[str]) -> dict[str, str]:
    """Give each model the colour that it has in every chart."""
    return {model: _PALETTE[index % len(_PALETTE)] for index, model in enumerate(models)}


def model_label(name: str, is_baseline: bool) -> str:
    """Return a model's name as the report shows it."""
    return f"{name} (baseline)" if is_baseline else name


def found_chart(found: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    """Objects found against the pixel budget."""
    axes = _new_axes(3.6, left_in=0.6)
    for (baseline, model), curve in found.groupby(["baseline", "model"], sort=False):
        axes.plot(
            [0, *100 * curve["budget"]],
            [0, *100 * curve["found"]],
            label=model_label(model, baseline),
            color=_BASELINE_COLOUR if baseline else colours[model],
            linestyle={"zeros": ":", "gaussian": "--"}[model] if baseline else "-",
            clip_on=False,
        )
    axes.set(xlabel="pixel budget (% of the frame)", ylabel="objects found (%)", xlim=(0, 50), ylim=(0, 100))
    axes.grid(color="#e6e6e6")
    axes.legend(loc="lower right", fontsize=8, ncol=1 + len(colours) // 8, borderaxespad=0.8)
    return _figure_of(axes)


def box_chart(samples: Mapping[str, pd.Series], label: str, colours: Mapping[str, str]) -> Figure:
    """A box for each name, top to bottom; names without a colour are baselines."""
    axes = _new_axes(0.7 + 0.32 * len(samples), left_in=0.25 + 0.075 * max(map(len, samples)))
    horizontal: Any = {"orientation": "horizontal"} if mpl.__version_info__ >= (3, 10) else {"vert": False}
    drawn = axes.boxplot(
        [np.asarray(values) for values in samples.values()],
        patch_artist=True,
        widths=0.6,
        medianprops={"color": "black"},
        flierprops={"markersize": 2.5, "markeredgewidth": 0.5},
        **horizontal,
    )
    for name, box, outliers in zip(samples, drawn["boxes"], drawn["fliers"], strict=True):
        outliers.set_rasterized(len(outliers.get_xdata()) > _MAX_VECTOR_POINTS)
        box.set_facecolor(colours.get(name.partition("@")[0], _BASELINE_COLOUR) + "99")
    axes.set_yticks(range(1, len(samples) + 1), list(samples))
    axes.invert_yaxis()
    axes.set_xlabel(label)
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x", color="#e6e6e6")
    return _figure_of(axes)


def diagonal_chart(
    points: Mapping[str, tuple[ArrayLike, ArrayLike]], x_label: str, y_label: str, colours: Mapping[str, str]
) -> Figure:
    """Named sets of points on two equal scales, with the diagonal."""
    axes = _new_axes(4.2, left_in=0.8)
    for (name, (x, y)), marker in zip(points.items(), itertools.cycle("osD^v"), strict=False):
        is_cloud = np.size(x) > 1
        axes.plot(
            *(x, y, marker),
            label=name,
            color=colours.get(name, _BASELINE_COLOUR),
            markersize=3 if is_cloud else 7,
            alpha=0.6 if is_cloud else 1,
            rasterized=np.size(x) > _MAX_VECTOR_POINTS,
        )
    ends = (*axes.get_xlim(), *axes.get_ylim())
    span = (min(ends), max(ends))
    axes.plot(span, span, color=_BASELINE_COLOUR, linewidth=0.8, zorder=1)
    axes.set(xlabel=x_label, ylabel=y_label, xlim=span, ylim=span)
    axes.ticklabel_format(useOffset=False)
    axes.locator_params(nbins=6)
    if len(points) > 1:
        axes.legend(fontsize=7, ncol=1 + len(points) // 9, loc="best")
    return _figure_of(axes)


def heat_chart(values: ArrayLike, label: str) -> Figure:
    """A map over the frame, with its colour bar."""
    axes = _new_axes(3, left_in=0.5)
    _figure_of(axes).colorbar(axes.imshow(values, cmap="inferno"), label=label, location="bottom")
    return _figure_of(axes)


def _new_axes(height_in: float, *, left_in: float) -> Axes:
    """Return axes with fixed margins, since automatic layout would draw every chart twice."""
    left, bottom = min(left_in / _WIDTH_IN, 0.6), 0.5 / height_in
    figure = Figure(figsize=(_WIDTH_IN, height_in))
    axes = figure.add_axes((left, bottom, 0.96 - left, 1 - bottom - 0.1 / height_in))
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=9)
    axes.set_axisbelow(True)
    return axes


def _figure_of(axes: Axes) -> Figure:
    assert isinstance(axes.figure, Figure)
    return axes.figure


def svg_uri(figure: Figure) -> str:
    """Return a chart as a data URI."""
    svg = io.BytesIO()
    with mpl.rc_context(_STYLE):  # type: ignore[arg-type]
        figure.savefig(
            svg, format="svg", dpi=200, metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
        )
    return data_uri("image/svg+xml", svg.getvalue())


def data_uri(media_type: str, content: bytes) -> str:
    """Return content in the form that keeps a page self-contained."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
