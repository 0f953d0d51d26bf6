"""Counts over all objects: the study's Table 5, and the share found within a pixel budget."""

from collections.abc import Iterable

import pandas as pd

from saliency_ros.attention.scores import THRESHOLDS, threshold_name
from saliency_ros.evaluation.results import Results

BUDGETS = tuple(percent / 100 for percent in range(1, 51))


def salient_objects(results: Results) -> pd.DataFrame:
    """For each class, model and threshold, how many counted objects are salient; common classes first."""
    shares = {threshold_name("ops", level): level for level in THRESHOLDS}
    chunks = (chunk[chunk["counted"]] for chunk in results.objects(["class", "model", "counted", *shares]))
    counts = _count(
        (
            chunk[["class", "model"]],
            chunk[list(shares)].rename(columns=shares) > results.protocol.salient_share,
        )
        for chunk in chunks
    )
    table = counts.melt(["class", "model", "n"], var_name="threshold", value_name="salient")
    table["percent"] = 100 * table["salient"] / table["n"]
    table = table.sort_values(["n", "class"], ascending=[False, True], kind="stable", ignore_index=True)
    return table[["class", "model", "threshold", "n", "salient", "percent"]]


def found(results: Results) -> pd.DataFrame:
    """For each model and baseline, the share of all objects found at each budget."""
    tables = []
    for baseline in (False, True):
        counts = _count(
            (
                chunk[["model"]],
                pd.DataFrame({budget: chunk["percentile"] >= 1 - budget for budget in BUDGETS}),
            )
            for chunk in results.objects(["model", "percentile"], baselines=baseline)
        )
        table = counts.melt(["model", "n"], var_name="budget", value_name="hits")
        tables.append(table.assign(baseline=baseline, found=table["hits"] / table["n"]))
    return pd.concat(tables, ignore_index=True)[["model", "baseline", "budget", "n", "found"]]


def _count(pieces: Iterable[tuple[pd.DataFrame, pd.DataFrame]]) -> pd.DataFrame:
    """Sum flags by key over pieces of (keys, flags), and count the rows as `n`."""
    sums = [
        flags.astype("int64").assign(n=1).groupby([keys[name] for name in keys], sort=False).sum()
        for keys, flags in pieces
    ]
    return pd.concat(sums).groupby(level=sums[0].index.names, sort=False).sum().reset_index()
