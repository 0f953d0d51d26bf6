"""The prior of `focus`, as the node's parameters shape it."""

from collections.abc import Callable

import numpy as np

from saliency_ros.arrays import Map, Shape
from saliency_ros.focus.planning import plan_tiles
from saliency_ros.focus.tiles import Tiles, paint
from saliency_ros.frame import Box, Detection
from saliency_ros.live.focus.restoring import restore_detections
from saliency_ros.live.settings import Configuration
from saliency_ros.live.warm_up import made_up_frame, warm_model
from saliency_ros.models.base import CameraImage, Model, checked_rgb
from saliency_ros.models.selection import ModelChoice

_TILES = Tiles(np.array([[0, 0, 1242, 375], [0, 0, 99, 99]]), np.array([[0, 0, 32, 10], [32, 0, 64, 32]]))


class MaskedPrior(Model):
    """A model under the ignore mask of the moment."""

    def __init__(self, model: Model, configuration: Callable[[], Configuration]) -> None:
        self._model, self._configuration = model, configuration

    @property
    def history_frames(self) -> int:
        return self._model.history_frames

    def reset(self) -> None:
        self._model.reset()

    def compute(self, image: CameraImage) -> Map:
        saliency = self._model(image.rgb, stamp_ns=image.stamp_ns, camera=image.camera)
        self._configuration().ignore.apply(saliency)
        return saliency


def warm_prior(choice: ModelChoice, shape: Shape) -> Model:
    """Return the model, with every kernel of `focus` loaded."""
    rgb = checked_rgb(made_up_frame())
    restore_detections(_TILES, (32, 64), [Detection("", "", Box(4, 4, 4, 4))])
    model = choice.create()
    warm_model(model)
    plan_tiles(np.divide(rgb[..., 0], 255, dtype=np.float32), shape)
    paint(rgb, _TILES, (32, 64))
    return model
