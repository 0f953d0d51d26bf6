"""Runs every kernel once, so that no camera frame waits for a compiler."""

import numpy as np

from saliency_ros.arrays import Map, Rgb
from saliency_ros.attention.objects import locate_objects
from saliency_ros.attention.scores import score_objects
from saliency_ros.frame import Box, Detection, LabelImage
from saliency_ros.labels import PLAIN
from saliency_ros.models.base import Model

_SHAPE = (375, 1242)
_PERIOD_NS = 100_000_000


def made_up_frame() -> Rgb:
    """Return noise of a camera's size."""
    return np.random.default_rng(0).integers(0, 256, (*_SHAPE, 3), dtype=np.uint8)


def warm_model(model: Model) -> Map:
    """Take a made-up frame through the model, and return its map."""
    rgb = made_up_frame()
    for step in range(2 if model.history_frames else 1):  # a first frame gives a temporal model little to do
        saliency = model(np.roll(rgb, 2 * step, axis=1), stamp_ns=step * _PERIOD_NS)
    model.reset()
    return saliency


def warm_up(model: Model) -> None:
    """Take a made-up frame with both kinds of objects through the model and the scores."""
    saliency = warm_model(model)
    for labels in (
        LabelImage(np.eye(*_SHAPE, dtype=np.uint16), PLAIN),
        (Detection("", "", Box(9, 9, 4, 4)),),
    ):
        score_objects(saliency, locate_objects(labels, _SHAPE))
