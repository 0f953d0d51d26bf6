"""Counts over all objects: the study's Table 5, and the share found within a pixel budget."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from saliency_ros.attention.scores import THRESHOLDS, threshold_name
from saliency_ros.evaluation.statistics.resampling import Resampler, ratio
from saliency_ros.evaluation.store.saved_run import SavedRun

BUDGETS = tuple(percent / 100 for percent in range(1, 51))
MAIN_BUDGETS = (0.05, 0.1, 0.2)
HEADLINE_BUDGET = 0.1
ALL = "all"

# COCO's sizes. Each bin is given by its lower edge.
_BINS = {
    "size": ("pixels", {0: "small (under 32² px)", 32**2: "medium (under 96² px)", 96**2: "large"}),
    "distance": ("distance_m", {0: "under 15 m", 15: "15 to 30 m", 30: "30 to 50 m", 50: "50 m and more"}),
}
_SPLITS = (ALL, "class", *_BINS, "occlusion")


def salient_objects(results: SavedRun) -> pd.DataFrame:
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


def found(results: SavedRun) -> pd.DataFrame:
    """For each model and baseline, the share of all objects found at each budget."""
    counts = _count(
        (chunk[["model", "baseline"]], _is_found(chunk, BUDGETS)) for chunk in _visible(results, [])
    )
    table = counts.melt(["model", "baseline", "n"], var_name="budget", value_name="hits")
    return table.assign(found=table["hits"] / table["n"])[["model", "baseline", "budget", "n", "found"]]


def found_by(results: SavedRun, resampler: Resampler) -> pd.DataFrame:
    """The share found at the main budgets, with its interval, for all objects and for each kind."""

    def pieces() -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        for chunk in _visible(results, ["index", "class", "distance_m", "occlusion"]):
            keys = chunk[["model", "baseline"]].assign(block=resampler.blocks[chunk["index"]].to_numpy())
            flags = _is_found(chunk, MAIN_BUDGETS)
            for split in _SPLITS:
                groups = _groups(chunk, split)
                yield keys.assign(by=split, group=groups)[groups.notna()], flags[groups.notna()]

    rows: list[tuple[Any, ...]] = []
    for key, counts in _count(pieces()).groupby(["by", "group", "model", "baseline"], sort=False):
        sums = resampler.sums_of_blocks(counts.set_index("block")[["n", *MAIN_BUDGETS]])
        for budget, hits in zip(MAIN_BUDGETS, sums.T[1:], strict=True):
            rows.append(
                (*key, budget, int(sums[0, 0]), *resampler.interval(ratio(hits, sums[:, 0]), len(counts)))
            )
    # Bins in their own order, and classes from the most common down.
    ranks = {name: rank for _, names in _BINS.values() for rank, name in enumerate(names.values())}
    rows.sort(key=lambda row: (_SPLITS.index(row[0]), ranks[row[1]] if row[0] in _BINS else -row[5], row[1]))
    return pd.DataFrame(
        rows, columns=["by", "group", "model", "baseline", "budget", "n", "found", "low", "high"]
    )


def _visible(results: SavedRun, columns: Sequence[str]) -> Iterator[pd.DataFrame]:
    for baseline in (False, True):
        for chunk in results.objects(["model", "pixels", "percentile", *columns], baselines=baseline):
            yield chunk[chunk["pixels"] > 0].assign(baseline=baseline)


def _is_found(chunk: pd.DataFrame, budgets: Sequence[float]) -> pd.DataFrame:
    flags = np.greater_equal.outer(chunk["percentile"].to_numpy(), 1 - np.array(budgets))
    return pd.DataFrame(flags, chunk.index, budgets)


def _groups(chunk: pd.DataFrame, split: str) -> pd.Series:
    if split in _BINS:
        column, names = _BINS[split]
        return pd.cut(chunk[column], [*names, np.inf], right=False, labels=list(names.values())).astype(
            object
        )
    if split == "occlusion":
        return chunk[split].where(chunk[split] != "")
    return pd.Series(ALL, chunk.index) if split == ALL else chunk[split]


def _count(pieces: Iterable[tuple[pd.DataFrame, pd.DataFrame]]) -> pd.DataFrame:
    """Sum flags by key over pieces of (keys, flags), and count the rows as `n`."""
    sums = [
        flags.astype("int64").assign(n=1).groupby([keys[name] for name in keys], sort=False).sum()
        for keys, flags in pieces
    ]
    filled = [piece for piece in sums if len(piece)] or sums[:1]
    return pd.concat(filled).groupby(level=sums[0].index.names, sort=False).sum().reset_index()
