"""Two maps that ignore the picture. A model that does no better than these has seen nothing."""

from functools import lru_cache

import numpy as np

from saliency_ros.arrays import Map, Shape, read_only
from saliency_ros.evaluation.metrics.maps import measure_map
from saliency_ros.models.gaussian import Gaussian

BASELINES = ("zeros", "gaussian")


@lru_cache(maxsize=6)
def baseline_maps(shape: Shape) -> dict[str, Map]:
    """Return the baselines' maps by name."""
    maps = np.zeros(shape, np.float32), Gaussian().of_shape(shape)
    return dict(zip(BASELINES, map(read_only, maps), strict=True))


@lru_cache(maxsize=64)
def baseline_metrics(name: str, shape: Shape, rounds_gradients: bool) -> list[float]:
    """Return `measure_map` of a baseline, which is the same for every frame of one size."""
    return measure_map(baseline_maps(shape)[name], rounds_gradients=rounds_gradients)
