"""Chooses the few frames that the report shows and saves them, so that it needs no input later."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saliency_ros.errors import InputError
from saliency_ros.evaluation.run.sweep import ScoredFrame, Skipped, sweep
from saliency_ros.evaluation.run.workers import LocalWorkers
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.csv_text import encode_rows
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.outputs import write_whole
from saliency_ros.pictures import write_picture

EXAMPLE = "example"
_RANKED_FRAMES = 5
_WINNING_FRAMES = 3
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


def choose_pair(results: SavedRun, asked: Sequence[str]) -> Sequence[str]:
    """Return the two models to set against each other: those asked for, or else the best two by CC."""
    scores = results.per_frame("cc")
    return () if scores.empty or len(results.models) < 2 else asked or list(scores.mean().nlargest(2).index)


def winning_frames(results: SavedRun, winner: str, loser: str) -> list[int]:
    """Return the frames on which one model's CC exceeds another's by most."""
    scores = results.per_frame("cc")
    lead = scores[winner] - scores[loser]
    return list(lead[lead > 0].nlargest(_WINNING_FRAMES).index)


def save_illustrations(folder: Path, local: LocalWorkers, *, earlier: Path | None = None) -> None:
    """Read the chosen frames again, and save their pictures and the list of what each illustrates.

    Maps that the run in the folder `earlier` has saved are copied, not computed.
    """
    results = SavedRun(folder)
    chosen = pd.DataFrame(_choose(results, local.study.pair), columns=["role", "rank", "model", "index"])
    (folder / layout.PICTURES).mkdir(exist_ok=True)
    models: dict[int, list[str]] = {index: [] for index in sorted(chosen["index"])}
    for index, model in chosen[["index", "model"]].drop_duplicates().itertuples(index=False):
        if earlier and map_path(earlier, index, model).exists():
            shutil.copyfile(map_path(earlier, index, model), map_path(folder, index, model))
        else:
            models[index].append(model)

    def save(scored: ScoredFrame) -> None:
        picture = cv2.cvtColor(_reduce(scored.frame.rgb, cv2.INTER_LINEAR), cv2.COLOR_RGB2BGR)
        write_picture(picture_path(folder, scored.index), picture)
        if scored.objects:
            write_picture(
                objects_path(folder, scored.index), _reduce(scored.objects.paint(), cv2.INTER_NEAREST)
            )
        for model in models[scored.index]:
            levels = np.minimum(_reduce(scored.answers[model].saliency, cv2.INTER_LINEAR) * 256, 255)
            write_picture(map_path(folder, scored.index, model), levels.astype(np.uint8))

    for result in sweep(
        local.source,
        list(models),
        local.scorer,
        save,
        jobs=local.jobs,
        names=[name for name in results.models if any(name in own for own in models.values())],
        needs=lambda index: models.get(index, ()),
        object_cache=local.object_cache,
    ):
        if isinstance(result, Skipped):
            raise InputError(f"frame {result.entry.name} can no longer be read: {result.reason}")
    listing = encode_rows([chosen.columns, *chosen.itertuples(index=False)])
    write_whole(folder / layout.PICTURE_LIST, listing)


def _choose(results: SavedRun, asked: Sequence[str]) -> Iterator[tuple[str, int, str, int]]:
    frames = results.frames
    example = frames.at[(frames["objects"] - _EXAMPLE_OBJECTS).abs().fillna(np.inf).idxmin(), "index"]
    for model in results.models:
        yield EXAMPLE, 1, model, example
    for metric in ("energy", "entropy"):
        for end, row in (("highest", frames[metric].idxmax()), ("lowest", frames[metric].idxmin())):
            yield f"{end}_{metric}", 1, frames.at[row, "model"], frames.at[row, "index"]
    for model, errors in results.per_frame("mae").items():
        for role, ranked in (("best", errors.nsmallest), ("worst", errors.nlargest)):
            for rank, index in enumerate(ranked(_RANKED_FRAMES).index, start=1):
                yield role, rank, model, index
    if pair := choose_pair(results, asked):
        for winner, loser in (pair, pair[::-1]):
            for rank, index in enumerate(winning_frames(results, winner, loser), start=1):
                yield from (("wins", rank, winner, index), ("loses", rank, loser, index))


def _reduce(image: NDArray[Any], interpolation: int) -> NDArray[Any]:
    height, width = image.shape[:2]
    scale = min(_LONGER_SIDE_PX / max(height, width), 1)
    # Linear interpolation is several times faster than averaging, but aliases when it more than halves.
    mode = cv2.INTER_AREA if interpolation == cv2.INTER_LINEAR and scale < 0.5 else interpolation
    return cv2.resize(
        image, (max(round(width * scale), 1), max(round(height * scale), 1)), interpolation=mode
    )
