"""How large the differences between models are, each with its interval."""

import itertools
from collections.abc import Callable

import numpy as np
import pandas as pd

from saliency_ros.evaluation.metrics.auc import TARGET_METRICS
from saliency_ros.evaluation.metrics.maps import MAP_METRICS
from saliency_ros.evaluation.statistics.resampling import Resampler, ratio
from saliency_ros.evaluation.store.saved_run import SavedRun

METRICS = (*MAP_METRICS, "mae", *TARGET_METRICS, "flicker")
_NIL = 0.001  # a change in per cent of a smaller mean, such as the CC of noise, says nothing

# Each test's effect size is the share of the variance that lies between the conditions, after this change.
_EFFECTS: dict[str, tuple[str, Callable[[pd.DataFrame], pd.DataFrame]]] = {
    "anova": ("eta_squared", lambda table: table),
    "rm_anova": ("partial_eta_squared", lambda table: table.sub(table.mean(axis=1), axis=0)),
    "friedman": ("kendall_w", lambda table: table.rank(axis=1)),
}


def effect_size(test: str, table: pd.DataFrame, resampler: Resampler) -> tuple[str, float, float, float]:
    """Return the name of a test's effect size, its value and its interval."""
    name, change = _EFFECTS[test]
    values = change(table)
    values = values - values.to_numpy().mean()
    means, squares = resampler.means(values), resampler.means(values**2)
    share = ratio(means.var(axis=1), squares.mean(axis=1) - means.mean(axis=1) ** 2)
    return name, *resampler.interval(share, resampler.blocks_in(table))


def means(results: SavedRun, resampler: Resampler) -> pd.DataFrame:
    """The mean of each metric, for the models and the baselines, over the frames that have it."""
    rows = []
    for baseline, metric in itertools.product((False, True), METRICS):
        table = results.per_frame(metric, baselines=baseline)
        if not table.empty:
            blocks = resampler.blocks_in(table)
            for model, drawn in zip(table, resampler.means(table).T, strict=True):
                rows.append((model, baseline, metric, len(table), *resampler.interval(drawn, blocks)))
    return pd.DataFrame(rows, columns=["model", "baseline", "metric", "frames", "mean", "low", "high"])


def differences(results: SavedRun, resampler: Resampler) -> pd.DataFrame:
    """For each pair of models, the mean of a - b, and Cohen's d for paired samples."""
    rows = []
    for metric in METRICS:
        table = results.per_frame(metric)
        if not table.empty:
            drawn, values, blocks = resampler.means(table), table.to_numpy(), resampler.blocks_in(table)
            for a, b in itertools.combinations(range(table.shape[1]), 2):
                interval = resampler.interval(drawn[:, a] - drawn[:, b], blocks)
                spread = np.std(values[:, a] - values[:, b], ddof=1) if len(table) > 1 else 0
                rows.append((metric, *table.columns[[a, b]], *interval, interval[0] / (spread or np.nan)))
    return pd.DataFrame(rows, columns=["metric", "a", "b", "difference", "low", "high", "cohen_dz"])


def centre_bias(results: SavedRun) -> pd.DataFrame:
    """What multiplying each map by the centred Gaussian does to mean CC and sAUC."""
    rows = [
        (model, metric, plain, centred, 100 * (centred - plain) / abs(plain) if abs(plain) > _NIL else np.nan)
        for metric in ("cc", "sauc")
        for (model, plain), centred in zip(
            results.per_frame(metric).mean().dropna().items(),
            results.per_frame(f"{metric}_centred").mean().dropna(),
            strict=True,
        )
    ]
    return pd.DataFrame(rows, columns=["model", "metric", "plain", "centred", "change_percent"])


def agreement(results: SavedRun) -> pd.DataFrame:
    """The correlation, over the frames, of each two models' scores."""
    rows = []
    for metric in TARGET_METRICS:
        table = results.per_frame(metric)
        if len(table) > 2:
            matrix = table.corr()
            rows += [(metric, a, b, matrix.at[a, b]) for a, b in itertools.combinations(table, 2)]
    return pd.DataFrame(rows, columns=["metric", "a", "b", "correlation"])
