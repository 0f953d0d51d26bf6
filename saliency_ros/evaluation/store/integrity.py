"""Tells whether the rows in a folder of results are those that its run wrote: all of them, and once."""

import os
from pathlib import Path

import pandas as pd

from saliency_ros.errors import OutputError
from saliency_ros.evaluation.metrics.baselines import BASELINES
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.columns import HEADERS
from saliency_ros.evaluation.store.saved_run import SavedRun, read_chunks

_KEY = ["index", "model"]


def check_rows(results: SavedRun) -> None:
    """Raise OutputError for a file that is cut off, doubled, or from another run."""
    folder, expected = results.folder, results.record.frames_evaluated
    for name in HEADERS:
        _check_ends(folder / name)
    indices = results.frames["index"].unique()
    for frames, objects, rows, models in (
        (layout.FRAMES, layout.OBJECTS, results.frames, results.models),
        (layout.BASELINE_FRAMES, layout.BASELINE_OBJECTS, results.baseline_frames, BASELINES),
    ):
        keys = list(zip(rows["index"], rows["model"], strict=True))
        if len(indices) != expected or sorted(keys) != sorted((i, m) for i in indices for m in models):
            cause = f"its {len(rows)} rows are not one for each of {expected} frames and {len(models)} models"
            raise damaged(folder / frames, cause)
        promised = {key: count for key, count in zip(keys, rows["objects"], strict=True) if count > 0}
        counts = pd.concat(chunk.value_counts() for chunk in read_chunks(folder / objects, _KEY))
        if counts.groupby(level=_KEY).sum().to_dict() != promised:
            cause = f"its {counts.sum()} rows are not the {sum(promised.values()):.0f} that {frames} counts"
            raise damaged(folder / objects, cause)


def damaged(path: Path, cause: str) -> OutputError:
    """Return the error for a file of the results."""
    return OutputError(f"{path} is damaged: {cause}; restore it, or evaluate again with --overwrite")


def _check_ends(path: Path) -> None:
    if missing := set(HEADERS[path.name]) - set(next(read_chunks(path)).columns):
        raise damaged(path, f"it lacks the column {min(missing)}")
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":
            raise damaged(path, "its last line is cut off")
