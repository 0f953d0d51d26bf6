"""Models from other packages, held to the rules that ours keep."""

from typing import Any

import numpy as np

from saliency_ros.arrays import Map, Rgb
from saliency_ros.errors import ModelError
from saliency_ros.models.base import CameraImage, Model


class Plugin(Model):
    """Wraps any callable model, so that a wrong map is an error and never a wrong score."""

    zeros_if_uniform = False

    def __init__(self, name: str, model: Any) -> None:
        self._name, self._model = name, model

    def compute(self, image: CameraImage) -> Map:
        rgb = image.rgb
        saliency = np.asarray(self._model(rgb, stamp_ns=image.stamp_ns, camera=image.camera), np.float32)
        if saliency.shape != rgb.shape[:2]:
            raise ModelError(f"{self._name} gave a map of shape {saliency.shape}, not {rgb.shape[:2]}")
        if not 0 <= saliency.min() <= saliency.max() <= 1:
            raise ModelError(
                f"{self._name} gave values from {saliency.min():g} to {saliency.max():g}, not within [0, 1]"
            )
        return np.abs(saliency, order="C")  # a new array, and without -0.0, whose bits do not sort

    @property
    def history_frames(self) -> int:
        # Unless it says otherwise, it may keep state, and so is called in order.
        return int(getattr(self._model, "history_frames", 1))

    def reset(self) -> None:
        if hasattr(self._model, "reset"):
            self._model.reset()

    def was_fitted_on(self, rgb: Rgb) -> bool:
        return hasattr(self._model, "was_fitted_on") and bool(self._model.was_fitted_on(rgb))
