"""Chooses the few frames that the report shows and saves them, so that it needs no input later."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saliency_ros.attention.objects import locate_objects
from saliency_ros.evaluation import layout
from saliency_ros.evaluation.csv_text import encode_rows
from saliency_ros.evaluation.results import Results
from saliency_ros.evaluation.scorer import Scorer
from saliency_ros.parallel import ordered_map
from saliency_ros.sources.base import Entry, Source

EXAMPLE = "example"
RANKED_FRAMES = 5
_LONGER_SIDE_PX = 640
_EXAMPLE_OBJECTS = 8  # enough to show a threshold at work, and few enough to count


def picture_path(folder: Path, index: int) -> Path:
    """The reduced camera picture."""
    return folder / layout.PICTURES / f"{index}.jpg"


def objects_path(folder: Path, index: int) -> Path:
    """The reduced `Objects.paint`; an unlabelled frame has none."""
    return folder / layout.PICTURES / f"{index}_objects.png"


def map_path(folder: Path, index: int, model: str) -> Path:
    """The reduced map, as floor(256 S) up to 255, which keeps the study's thresholds exact."""
    return folder / layout.PICTURES / f"{index}_map_{model}.png"


def save_illustrations(results: Results, source: Source, scorer: Scorer, jobs: int) -> None:
    """Read the chosen frames again, and save their pictures and the list of what each illustrates."""
    chosen = pd.DataFrame(_choose(results), columns=["role", "rank", "model", "index"])
    models_by_index = chosen.groupby("index")["model"].unique().to_dict()
    (results.folder / layout.PICTURES).mkdir(exist_ok=True)

    def save(numbered: tuple[int, Entry]) -> None:
        index, entry = numbered
        frame = entry.load()
        picture = cv2.cvtColor(_reduce(frame.rgb, cv2.INTER_AREA), cv2.COLOR_RGB2BGR)
        _save(picture_path(results.folder, index), picture)
        if frame.labels is not None:
            painted = locate_objects(frame.labels, frame.rgb.shape[:2]).paint()
            _save(objects_path(results.folder, index), _reduce(painted, cv2.INTER_NEAREST))
        for model, saliency, _ in scorer.score(frame, None, list(models_by_index[index])):
            levels = np.minimum(_reduce(saliency, cv2.INTER_AREA) * 256, 255).astype(np.uint8)
            _save(map_path(results.folder, index, model), levels)

    numbered = enumerate(itertools.islice(source.entries(), max(models_by_index) + 1))
    for _ in ordered_map(save, (item for item in numbered if item[0] in models_by_index), jobs):
        pass
    listing = encode_rows([chosen.columns, *chosen.itertuples(index=False)])
    layout.write_whole(results.folder / layout.PICTURE_LIST, listing)


def _choose(results: Results) -> Iterator[tuple[str, int, str, int]]:
    frames = results.frames
    example = frames.at[(frames["objects"].fillna(0) - _EXAMPLE_OBJECTS).abs().idxmin(), "index"]
    for model in results.models:
        yield EXAMPLE, 1, model, example
    for metric in ("energy", "entropy"):
        for end, row in (("highest", frames[metric].idxmax()), ("lowest", frames[metric].idxmin())):
            yield f"{end}_{metric}", 1, frames.at[row, "model"], frames.at[row, "index"]
    for model, errors in results.per_frame("mae").items():
        for role, ranked in (("best", errors.nsmallest), ("worst", errors.nlargest)):
            for rank, index in enumerate(ranked(RANKED_FRAMES).index, start=1):
                yield role, rank, model, index


def _reduce(image: NDArray[Any], interpolation: int) -> NDArray[Any]:
    height, width = image.shape[:2]
    scale = min(_LONGER_SIDE_PX / max(height, width), 1)
    size = (max(round(width * scale), 1), max(round(height * scale), 1))
    return cv2.resize(image, size, interpolation=interpolation)


def _save(path: Path, image: NDArray[Any]) -> None:
    options = [cv2.IMWRITE_JPEG_QUALITY, 85] if path.suffix == ".jpg" else []
    path.write_bytes(cv2.imencode(path.suffix, image, options)[1].tobytes())
