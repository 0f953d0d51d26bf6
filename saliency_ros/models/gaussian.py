"""The centred Gaussian, a control that never looks at the picture."""

from dataclasses import dataclass

import numpy as np

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.models.base import Model
from saliency_ros.settings import setting


@dataclass(frozen=True, kw_only=True)
class Gaussian(Model):
    """The control of Duthon, Quinton and Colomb (RFIA 2016). The paper gives no widths; a quarter is ours."""

    looks_at_picture = False

    sigma_x: float = setting(0.25, "Horizontal deviation, as a share of the width.", limits=(0.01, 10))
    sigma_y: float = setting(0.25, "Vertical deviation, as a share of the height.", limits=(0.01, 10))

    def compute(self, rgb: Rgb) -> Map:
        return self.of_shape(rgb.shape[:2])

    def of_shape(self, shape: Shape) -> Map:
        """Return the map for a frame of this size."""
        return np.outer(_bell(shape[0], self.sigma_y), _bell(shape[1], self.sigma_x))


def _bell(length: int, sigma: float) -> Floats:
    exponent = -0.5 * ((np.arange(length) - (length - 1) / 2) / (sigma * length)) ** 2
    bell: Floats = np.exp(exponent - exponent.max()).astype(np.float32)
    return bell
