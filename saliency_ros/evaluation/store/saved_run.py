"""Reads saved rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import pandas as pd

from saliency_ros.errors import OutputError
from saliency_ros.evaluation.metrics.position import AnnotationPosition
from saliency_ros.evaluation.metrics.protocols import PROTOCOLS, StudyProtocol
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.csv_text import unguard
from saliency_ros.evaluation.store.run_record import BY_TARGET_AREA, RunRecord, load_position

_TEXT_COLUMNS = ("sequence", "frame", "model", "object_id", "class", "occlusion", "role")
_EXACT_COLUMNS = {
    "index": "int64",
    "stamp_ns": "int64",
    "pixels": "int64",
    "rank": "int64",
    "counted": "bool",
}
_CHUNK_ROWS = 20_000


def read_chunks(path: Path, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
    """Yield a result file in pieces, so that a long run needs no more memory than a short one."""
    dtypes = defaultdict(lambda: "float64", {**dict.fromkeys(_TEXT_COLUMNS, "object"), **_EXACT_COLUMNS})
    try:
        with pd.read_csv(
            path,
            usecols=columns,
            dtype=dtypes,
            keep_default_na=False,
            na_values=[""],
            chunksize=_CHUNK_ROWS,
        ) as chunks:
            for chunk in chunks:
                for name in chunk.columns.intersection(_TEXT_COLUMNS):
                    stored = chunk[name].fillna("")
                    chunk[name] = stored.map({text: unguard(text) for text in stored.unique()})
                yield chunk
    except (OSError, ValueError, TypeError, OverflowError) as error:
        raise OutputError(f"{path} is damaged or cannot be read: {error}") from error


def read_table(path: Path) -> pd.DataFrame:
    """Return a whole result file."""
    return pd.concat(read_chunks(path), ignore_index=True)


class SavedRun:
    """A folder of results."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record = RunRecord.load(folder)
        self._opened = self._record_status()
        self.models: list[str] = list(self.record.settings["models"])
        self.protocol: StudyProtocol = PROTOCOLS[self.record.settings["protocol"]]
        self._wide: dict[bool, pd.DataFrame] = {}

    @cached_property
    def frames(self) -> pd.DataFrame:
        """A row for each frame and model."""
        return read_table(self.path(layout.FRAMES))

    @cached_property
    def baseline_frames(self) -> pd.DataFrame:
        """A row for each frame and baseline."""
        return read_table(self.path(layout.BASELINE_FRAMES))

    @cached_property
    def position(self) -> AnnotationPosition | None:
        """The mean annotation position, if the input had labels."""
        return load_position(self.path(layout.POSITION).parent)

    def path(self, name: str) -> Path:
        """Return the path of one of its files, unless another run has since taken the folder."""
        if self._record_status() != self._opened:
            raise OutputError(f"{self.folder} has changed since these results were opened; load them again")
        return self.folder / name

    def _record_status(self) -> tuple[int, int] | None:
        path = self.folder / layout.RUN
        return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None

    def in_sample_warning(self) -> str | None:
        """Name the models that were fitted on some of these frames, if any."""
        counts = self.frames.groupby("model", sort=False)["in_sample"].sum()
        fitted = [f"{model} ({count:.0f} frames)" for model, count in counts.items() if count]
        if not fitted:
            return None
        return (
            f"These use weights that were fitted on this input: {', '.join(fitted)}. Their figures are too "
            "good, also on frames that are like those; `saliency fit` gives cross-validated ones."
        )

    def sauc_warning(self) -> str | None:
        """Say so if the stored sAUC follows the rule of format 1."""
        if self.record.sauc_weighting != BY_TARGET_AREA or self.per_frame("sauc").empty:
            return None
        return (
            f"The sAUC in {self.folder.resolve().name} weighs the other frames by their targets' area, which "
            "rewards central maps. New runs weigh all frames alike; evaluate again to compare with them."
        )

    def objects(self, columns: Sequence[str], *, baselines: bool = False) -> Iterator[pd.DataFrame]:
        """Yield the rows of the objects, in pieces."""
        return read_chunks(self.path(layout.BASELINE_OBJECTS if baselines else layout.OBJECTS), columns)

    def per_frame(self, metric: str, *, baselines: bool = False) -> pd.DataFrame:
        """Return a metric with a column for each model, for the frames where all models have it."""
        rows = self.baseline_frames if baselines else self.frames
        if metric not in rows:
            return pd.DataFrame()
        if baselines not in self._wide:
            self._wide[baselines] = rows.set_index(["index", "model"]).select_dtypes("float").unstack()
        return self._wide[baselines][metric][rows["model"].unique()].dropna()
