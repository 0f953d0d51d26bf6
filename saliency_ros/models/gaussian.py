"""The centred Gaussian, a control that never looks at the picture."""

from dataclasses import dataclass

import numpy as np

from saliency_ros.arrays import Map, Shape
from saliency_ros.imaging.gaussian import bell_along
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.settings import setting


@dataclass(frozen=True, kw_only=True)
class Gaussian(Model):
    """The control of Duthon, Quinton and Colomb (RFIA 2016). The paper gives no widths; a quarter is ours."""

    zeros_if_uniform = False

    sigma_x: float = setting(0.25, "Horizontal deviation, as a share of the width.", limits=(0.01, 10))
    sigma_y: float = setting(0.25, "Vertical deviation, as a share of the height.", limits=(0.01, 10))

    def compute(self, image: CameraImage) -> Map:
        return self.of_shape(image.rgb.shape[:2])

    def of_shape(self, shape: Shape) -> Map:
        """Return the map for a frame of this size."""
        down, across = bell_along(shape[0], 0.5, self.sigma_y), bell_along(shape[1], 0.5, self.sigma_x)
        # An axis of even length has no pixel at its centre.
        return np.outer((down / down.max()).astype(np.float32), (across / across.max()).astype(np.float32))
