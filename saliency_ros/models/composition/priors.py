"""Priors: where road users tend to be, whatever the model sees there."""

from collections.abc import Callable

import numpy as np

from saliency_ros.arrays import Map
from saliency_ros.camera import known_horizon
from saliency_ros.imaging.gaussian import bell_along
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.composition.common import CommonSettings
from saliency_ros.models.composition.vanishing_point import vanishing_point
from saliency_ros.models.composition.wrapper import Wrapper

# As shares of the height or width. A camera on a car sees road users mostly just under the horizon.
_BELOW_HORIZON = 0.03
_SIGMA_Y = 0.1
_SIGMA_X = 0.25


class WithPrior(Wrapper):
    """A model's map times a power of the prior's."""

    def __init__(self, model: Model, prior: Model, strength: float) -> None:
        self.parts, self._strength = (model, prior), strength

    def compute(self, image: CameraImage) -> Map:
        saliency, prior = (
            part(image.rgb, stamp_ns=image.stamp_ns, camera=image.camera) for part in self.parts
        )
        saliency *= prior if self._strength == 1 else np.power(prior, np.float32(self._strength), out=prior)
        return saliency


class HorizonPrior(Model):
    """A band along the horizon or, if `is_point`, a patch of it around the vanishing point."""

    zeros_if_uniform = False

    def __init__(self, horizon: float, *, is_point: bool) -> None:
        self._horizon, self._is_point = horizon, is_point

    def compute(self, image: CameraImage) -> Map:
        height, width = image.rgb.shape[:2]
        x, horizon = 0.5, known_horizon(image.camera, height, self._horizon)
        if self._is_point or horizon is None:
            x, y = vanishing_point(image.rgb, (x, 0.5 if horizon is None else horizon))
            horizon = y if horizon is None else horizon
        down = bell_along(height, horizon + _BELOW_HORIZON, _SIGMA_Y)
        across = bell_along(width, x, _SIGMA_X) if self._is_point else np.ones(width)
        return np.outer(down.astype(np.float32), across.astype(np.float32))


def make_prior(common: CommonSettings, create: Callable[..., Model]) -> Model:
    """Return the model whose map is the prior that the settings name."""
    if common.prior in ("horizon", "vanishing_point"):
        return HorizonPrior(common.prior_horizon, is_point=common.prior == "vanishing_point")
    settings: dict[str, object] = {}
    if common.prior == "position" and common.prior_weights:
        settings["weights"] = common.prior_weights
    if common.prior == "position" and common.prior_horizon >= 0:
        settings["horizon"] = common.prior_horizon
    return create(common.prior, **settings)
