"""The study's tests. Each takes a table with a row for each frame and a column for each condition."""

import itertools
import math
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import integrate, stats

from saliency_ros.evaluation.statistics.resampling import CONFIDENCE


class NotTestableError(Exception):
    """The data allow no such test; the message says what they lack."""


@dataclass(frozen=True)
class Verdict:
    """A test's result. A chi-square has no `df_error`."""

    statistic: float
    p_value: float
    df: int
    df_error: int | None = None


def anova(table: pd.DataFrame) -> Verdict:
    """One-way ANOVA, which treats the conditions as independent samples."""
    frames, conditions = _require(table, conditions=2)
    if not (table.nunique() > 1).any():
        raise NotTestableError("the frames do not differ")
    statistic, p_value = stats.f_oneway(*table.to_numpy().T)
    return Verdict(float(statistic), float(p_value), conditions - 1, conditions * (frames - 1))


def repeated_measures_anova(table: pd.DataFrame) -> Verdict:
    """ANOVA with each frame's own level taken out, without a correction for sphericity."""
    frames, conditions = _require(table, conditions=2)
    within = table.to_numpy() - table.to_numpy().mean(axis=1, keepdims=True)
    effects = within.mean(axis=0)
    residuals = within - effects
    if np.abs(residuals).max() < 1e-12:
        raise NotTestableError("the differences between models are the same on every frame")
    df, df_error = conditions - 1, (conditions - 1) * (frames - 1)
    statistic = float((frames * np.sum(effects**2) / df) / (np.sum(residuals**2) / df_error))
    return Verdict(statistic, float(stats.f.sf(statistic, df, df_error)), df, df_error)


def friedman(table: pd.DataFrame) -> Verdict:
    """Friedman's test on the ranks within each frame, corrected for ties."""
    _, conditions = _require(table, conditions=3)
    if (table.min(axis=1) == table.max(axis=1)).all():
        raise NotTestableError("the models tie on every frame")
    statistic, p_value = stats.friedmanchisquare(*table.to_numpy().T)
    return Verdict(float(statistic), float(p_value), conditions - 1)


def tukey(table: pd.DataFrame) -> list[tuple[str, str, float, float, float, float]]:
    """Tukey's test after `anova`: for each pair a and b, the mean of a - b, its interval and p."""
    anova(table)
    with warnings.catch_warnings():  # the integral behind p converges slowly only where p is nearly 0
        warnings.simplefilter("ignore", integrate.IntegrationWarning)
        result = stats.tukey_hsd(*table.to_numpy().T)
        interval = result.confidence_interval(CONFIDENCE)
    columns = (result.statistic, interval.low, interval.high, result.pvalue)
    return [
        (table.columns[a], table.columns[b], *(float(column[a, b]) for column in columns))  # type: ignore[misc]
        for a, b in itertools.combinations(range(table.shape[1]), 2)
    ]


def nemenyi(table: pd.DataFrame) -> list[tuple[str, str, float]]:
    """Nemenyi's test after `friedman`: p for each pair."""
    friedman(table)
    frames, conditions = table.shape
    mean_ranks = table.rank(axis=1).mean()
    error = math.sqrt(conditions * (conditions + 1) / (12 * frames))
    return [
        (
            a,
            b,
            float(stats.studentized_range.sf(abs(mean_ranks[a] - mean_ranks[b]) / error, conditions, np.inf)),
        )
        for a, b in itertools.combinations(table.columns, 2)
    ]


def _require(table: pd.DataFrame, *, conditions: int) -> tuple[int, int]:
    if table.shape[1] < conditions:
        raise NotTestableError(f"they need at least {conditions} models")
    if table.shape[0] < 2:
        raise NotTestableError("they need at least 2 frames")
    return table.shape[0], table.shape[1]
