"""Two maps that ignore the picture. A model that does no better than these has seen nothing."""

import numpy as np

from saliency_ros.arrays import Map, Rgb
from saliency_ros.evaluation.scorer import LocalScorer
from saliency_ros.models.base import Model
from saliency_ros.models.gaussian import Gaussian


class _Zeros(Model):
    looks_at_picture = False

    def compute(self, rgb: Rgb) -> Map:
        return np.zeros(rgb.shape[:2], np.float32)


_MODELS: dict[str, Model] = {"zeros": _Zeros(), "gaussian": Gaussian()}

BASELINES = tuple(_MODELS)
BASELINE_SCORER = LocalScorer(_MODELS)
