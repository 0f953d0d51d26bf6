"""Puts around a model what its common settings ask for."""

from collections.abc import Callable

from saliency_ros.models.base import Model
from saliency_ros.models.composition.common import CommonSettings
from saliency_ros.models.composition.correction import Corrected
from saliency_ros.models.composition.priors import WithPrior, make_prior
from saliency_ros.models.composition.smoothing import Smoothed


def compose(model: Model, common: CommonSettings, create: Callable[..., Model]) -> Model:
    """Return the model itself if nothing is asked for. `create` makes a prior that is a registered model."""
    if common.white_balance or common.exposure:
        model = Corrected(model, white_balance=common.white_balance, exposure=common.exposure)
    if common.prior != "none" and common.prior_strength:
        model = WithPrior(model, make_prior(common, create), common.prior_strength)
    if common.smooth_frames > 1:
        model = Smoothed(model, common.smooth_frames)
    return model
