"""The learnt position prior, which never looks at the picture."""

from dataclasses import dataclass

from saliency_ros.arrays import Map, Rgb, Shape
from saliency_ros.models.learnt.fitted import FittedModel
from saliency_ros.models.learnt.position_table import place_table
from saliency_ros.models.learnt.weights import Weights


@dataclass(frozen=True, kw_only=True)
class Position(FittedModel):
    """Where road users lay relative to the horizon in the fitted frames, each instance weighted alike.

    With neither a setting nor a calibration, the horizon is where it usually lay in those frames.
    """

    zeros_if_uniform = False

    def _predict(self, rgb: Rgb, horizon: float | None) -> Map:
        return position_map(self._fitted, (rgb.shape[0], rgb.shape[1]), horizon)


def position_map(weights: Weights, shape: Shape, horizon: float | None) -> Map:
    """Return the map of `position`."""
    return place_table(weights.table, weights.horizon if horizon is None else horizon, shape)
