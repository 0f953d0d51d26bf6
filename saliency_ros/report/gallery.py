"""The figures that show frames: the example, the extremes, and the best and worst of each model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saliency_ros.attention.scores import THRESHOLDS, threshold_name
from saliency_ros.errors import FrameError, OutputError
from saliency_ros.evaluation.run import illustrations
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.integrity import damaged
from saliency_ros.evaluation.store.saved_run import SavedRun, read_table
from saliency_ros.pictures import read_picture
from saliency_ros.report.charts import data_uri

_ROLES = (illustrations.EXAMPLE, "highest_energy", "lowest_energy", "highest_entropy", "lowest_entropy")
_GROUP_GREY = 128
_THRESHOLD_MODEL = "gbvs"  # the study's choice for its Figure 4


@dataclass(frozen=True)
class Panel:
    """A picture with its caption."""

    uri: str
    caption: str


class Gallery:
    """Makes panels from the pictures that the run saved."""

    def __init__(self, results: SavedRun) -> None:
        self._results = results
        self._listed = read_table(results.folder / layout.PICTURE_LIST)
        self._rows = results.frames.set_index(["index", "model"])
        missing = {"role", "model", "index"} - set(self._listed)
        if missing or not set(_ROLES) <= set(self._listed["role"]) or not self._lists_known_rows():
            raise damaged(results.folder / layout.PICTURE_LIST, "it does not list the pictures of this run")
        self._example = int(self._with_role(illustrations.EXAMPLE)["index"].iloc[0])

    def example(self) -> list[Panel]:
        """One frame, its objects, and every model's map."""
        maps = [self.map(self._example, model, model) for model in self._results.models]
        return [self.picture(self._example), *self._objects(self._example), *maps]

    def extremes(self, metric: str) -> list[Panel]:
        """The frames whose maps have the highest and the lowest value of a metric."""
        panels = []
        for end in ("highest", "lowest"):
            index, model = self._with_role(f"{end}_{metric}")[["index", "model"]].iloc[0]
            caption = f"{model}: {end} {metric}, {self._rows.at[(index, model), metric]:.3f}"
            panels += [self.picture(index), self.map(index, model, caption)]
        return panels

    def thresholds(self) -> list[Panel]:
        """What remains of the example as the threshold rises."""
        index, models, folder = self._example, self._results.models, self._results.folder
        model = _THRESHOLD_MODEL if _THRESHOLD_MODEL in models else models[0]
        picture = _read(illustrations.picture_path(folder, index))
        levels = _read(illustrations.map_path(folder, index, model))
        objects = self._example_objects(model)
        panels = [self.picture(index), *self._objects(index), self.map(index, model, model)]
        for level in THRESHOLDS:
            caption = (
                f"≥ {level}: {self._rows.at[(index, model), threshold_name('ps', level)]:.1%} of the pixels"
            )
            if len(objects):
                salient = objects[threshold_name("ops", level)] > self._results.protocol.salient_share
                caption += f", {salient.sum()} of {len(objects)} objects"
            shown = np.where(levels[..., None] >= level * 256, picture, picture // 5)
            panels.append(Panel(_encode(shown, "jpeg"), caption))
        return panels

    def ranked(self, model: str, role: str) -> list[Panel]:
        """Picture, objects and map of the frames with the model's `best` or `worst` MAE."""
        chosen = self._with_role(role)
        return [
            panel
            for index in chosen.loc[chosen["model"] == model, "index"]
            for panel in (
                self.picture(index),
                *self._objects(index),
                self.map(index, model, f"MAE {self._rows.at[(index, model), 'mae']:.3f}"),
            )
        ]

    def wins(self, winner: str, loser: str) -> tuple[list[Panel], list[str]]:
        """The frames on which one model beats another by most: as panels if saved, else in words."""
        panels, named = [], []
        for index in illustrations.winning_frames(self._results, winner, loser):
            scores = {
                model: f"{model}: CC {self._rows.at[(index, model), 'cc']:.2f}" for model in (winner, loser)
            }
            if all(illustrations.map_path(self._results.folder, index, model).exists() for model in scores):
                panels += [self.picture(index), *(self.map(index, *score) for score in scores.items())]
            else:
                named.append(f"{self._name(index)} ({', '.join(scores.values())})")
        return panels, named

    def picture(self, index: int) -> Panel:
        """The camera picture, captioned with its name."""
        content = illustrations.picture_path(self._results.folder, index).read_bytes()
        return Panel(data_uri("image/jpeg", content), self._name(index))

    def map(self, index: int, model: str, caption: str) -> Panel:
        """A model's map."""
        levels = _read(illustrations.map_path(self._results.folder, index, model))
        return _heat_panel(levels, caption)

    def _name(self, index: int) -> str:
        row = self._rows.loc[(index, self._results.models[0])]
        return (
            f"{row['sequence']}/{row['frame']}"
            if self._results.record.input.names_repeat
            else str(row["frame"])
        )

    def _objects(self, index: int) -> list[Panel]:
        path = illustrations.objects_path(self._results.folder, index)
        if not path.exists():
            return []
        painted = _read(path)
        palette = np.random.default_rng(0).integers(70, 256, (int(painted.max()) + 2, 3), dtype=np.uint8)
        palette[0], palette[1] = 0, _GROUP_GREY
        count = int(self._rows.at[(index, self._results.models[0]), "objects"])
        caption = f"{count} object{'s' * (count != 1)}" + (
            ", and groups in grey" if (painted == 1).any() else ""
        )
        return [Panel(_encode(palette.take(painted, axis=0), "png"), caption)]

    def _lists_known_rows(self) -> bool:
        keys = self._listed.set_index(["index", "model"]).index
        return bool(keys.isin(self._rows.index).all() and not self._listed.duplicated().any())

    def _with_role(self, role: str) -> pd.DataFrame:
        return self._listed[self._listed["role"] == role]

    def _example_objects(self, model: str) -> pd.DataFrame:
        columns = ["index", "model", *(threshold_name("ops", level) for level in THRESHOLDS)]
        chunks = self._results.objects(columns)
        return pd.concat(rows[(rows["index"] == self._example) & (rows["model"] == model)] for rows in chunks)


def position_panel(results: SavedRun, caption: str) -> list[Panel]:
    """The mean annotation position, if the input has targets."""
    position = results.position
    if position is None or not position.counts.any():
        return []
    most = float(position.counts.max())
    levels = cv2.convertScaleAbs(position.counts.astype(np.float32), alpha=255 / most)
    return [_heat_panel(levels, f"{caption}: a target in at most {most / position.frames:.0%} of the frames")]


def _heat_panel(levels: NDArray[Any], caption: str) -> Panel:
    return Panel(_encode(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO), "jpeg"), caption)


def _read(path: Path) -> NDArray[Any]:
    try:
        return read_picture(path)
    except FrameError as error:
        raise OutputError(f"a picture of the results is lost: {error}") from error


def _encode(bgr: NDArray[Any], kind: str) -> str:
    options = [cv2.IMWRITE_JPEG_QUALITY, 80] if kind == "jpeg" else []
    return data_uri(f"image/{kind}", cv2.imencode(f".{kind}", bgr, options)[1].tobytes())
