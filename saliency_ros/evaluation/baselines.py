"""Two maps that ignore the picture. A model that does no better than these has seen nothing."""

from functools import lru_cache

import numpy as np

from saliency_ros.arrays import Map, Shape, read_only
from saliency_ros.models.gaussian import Gaussian


@lru_cache(maxsize=4)
def baseline_maps(shape: Shape) -> dict[str, Map]:
    """Return the baselines' maps by name."""
    return {
        "zeros": read_only(np.zeros(shape, np.float32)),
        "gaussian": read_only(Gaussian().of_shape(shape)),
    }
