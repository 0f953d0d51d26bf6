"""Fits both models to all examples, and measures them on scenes that a fit did not see."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from saliency_ros.attention.scores import score_objects
from saliency_ros.errors import InputError
from saliency_ros.evaluation.statistics.object_tables import MAIN_BUDGETS
from saliency_ros.fitting.examples import Example
from saliency_ros.fitting.folds import Fold, split
from saliency_ros.fitting.positions import fit_table, usual_horizon
from saliency_ros.fitting.training import train_network
from saliency_ros.models.learnt.weights import Weights, decode_weights, encode_weights
from saliency_ros.models.position import position_map
from saliency_ros.models.road import road_map

MODELS = ("road", "position")
_MIN_FRAMES, _MIN_OBJECTS = 10, 20

_Percentiles: TypeAlias = NDArray[np.float64]  # a row for each model, a column for each object


class Figure(NamedTuple):
    """The share of a group's objects that a model found. `in_sample` is 1 if it was fitted on near-copies."""

    model: str
    budget: float
    group: str
    found: float
    objects: int
    in_sample: int


def check_enough(examples: Sequence[Example]) -> None:
    """Refuse too little data to fit on some frames and measure on others."""
    counts = np.array([np.count_nonzero(example.areas_px) for example in examples])
    if len(examples) < _MIN_FRAMES or counts.sum() < _MIN_OBJECTS:
        raise InputError(
            f"too little data to fit: {len(examples)} labelled frames with {int(counts.sum())} objects; "
            f"it takes at least {_MIN_FRAMES} frames and {_MIN_OBJECTS} objects, and hundreds to fit well"
        )
    if np.count_nonzero(counts) < 2:
        raise InputError("too little data to cross-validate: all objects lie in one frame")


def split_examples(examples: Sequence[Example], *, jobs: int) -> list[Fold]:
    """Return the folds of examples that passed `check_enough`."""
    has_objects = np.array([example.areas_px.any() for example in examples])
    return split([example.view for example in examples], has_objects, jobs=jobs)


def fit_and_validate(
    examples: Sequence[Example],
    folds: Sequence[Fold],
    *,
    steps: int,
    jobs: int,
    on_step: Callable[[], object],
) -> tuple[bytes, list[Figure]]:
    """Return the weights file and the figures. `on_step` is called `steps` × (folds + 1) times."""
    stopped, reporting = threading.Event(), threading.Lock()

    def step_done() -> None:
        if stopped.is_set():
            raise CancelledError
        with reporting:
            on_step()

    def validate(fold: Fold) -> _Percentiles:
        weights = decode_weights(_fit([examples[index] for index in fold.training], steps, step_done))
        return np.hstack([_percentiles(weights, examples[index]) for index in fold.test])

    with ThreadPoolExecutor(jobs) as pool:
        try:
            whole = pool.submit(_fit, examples, steps, step_done)
            percentiles = np.hstack(list(pool.map(validate, folds)))
            tested = [examples[index] for fold in folds for index in fold.test]
            return whole.result(), _figures(tested, percentiles, in_sample=any(f.in_sample for f in folds))
        finally:
            stopped.set()  # or an interrupt would wait for the running fits


def _fit(examples: Sequence[Example], steps: int, on_step: Callable[[], object]) -> bytes:
    horizon = usual_horizon(examples)
    pictures = {example.digest: example.view.fingerprint for example in examples}
    network = train_network(examples, steps, on_step)
    return encode_weights(Weights(network, fit_table(examples, horizon), horizon, pictures))


def _percentiles(weights: Weights, example: Example) -> _Percentiles:
    shape, horizon = example.objects.shape, example.horizon
    maps = road_map(weights, example.small, shape, horizon), position_map(weights, shape, horizon)
    return np.array([score_objects(saliency, example.objects)[:, 0] for saliency in maps])


def _figures(examples: Sequence[Example], percentiles: _Percentiles, *, in_sample: bool) -> list[Figure]:
    visible = np.concatenate([example.areas_px > 0 for example in examples])
    groups = {"all": visible, "vulnerable": visible & np.concatenate([one.vulnerable for one in examples])}
    return [
        Figure(
            model,
            budget,
            group,
            float(np.mean(own[members] >= 1 - budget)),
            int(members.sum()),
            int(in_sample),
        )
        for model, own in zip(MODELS, percentiles, strict=True)
        for group, members in groups.items()
        if members.any()
        for budget in MAIN_BUDGETS
    ]
