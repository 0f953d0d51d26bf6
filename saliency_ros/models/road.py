"""The learnt attention prior: what looks like a road user, where one is likely to be."""

from dataclasses import dataclass

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.imaging.resize.bilinear import resize_map
from saliency_ros.models.learnt.cues import find_cues, shrink
from saliency_ros.models.learnt.fitted import FittedModel
from saliency_ros.models.learnt.network import log_odds, run_network
from saliency_ros.models.learnt.position_table import estimate_horizon, place_table
from saliency_ros.models.learnt.weights import Weights

# A cell's surroundings already tell the network much about its position, so the prior only holds down
# unlikely places: it levels off above this density, and counts with a power below 1.
_LIKELY_DENSITY, _POSITION_POWER = 0.05, 0.6
_MAX_LOG_ODDS = 30


@dataclass(frozen=True, kw_only=True)
class Road(FittedModel):
    """A small convolutional network's odds of a road user, held down where `position` is low.

    It is a prior, not a detector: an object outside it may still be there. Instances count nearly alike,
    so it favours small, distant objects over large, near ones. With neither a setting nor a calibration, the
    horizon is estimated in each frame from the rows in which the network sees road users.
    """

    def _predict(self, rgb: Rgb, horizon: float | None) -> Map:
        return road_map(self._fitted, shrink(rgb), (rgb.shape[0], rgb.shape[1]), horizon)


def road_map(weights: Weights, small: Rgb, shape: Shape, horizon: float | None) -> Map:
    """Return the map of `road`, of the given shape, for a picture that went through `shrink`."""
    # The picture and its mirror image lead to different mistakes, so their mean is better than either.
    mirrored = _network_log_odds(weights, np.asarray(cv2.flip(small, 1), np.uint8))[:, ::-1]
    odds = np.exp(np.clip((_network_log_odds(weights, small) + mirrored) / 2, -_MAX_LOG_ODDS, _MAX_LOG_ODDS))
    if horizon is None:
        horizon = estimate_horizon(weights.table, weights.horizon, odds / (1 + odds))
    density = place_table(weights.table, horizon, (odds.shape[0], odds.shape[1]))
    odds *= (density / (density + _LIKELY_DENSITY)) ** _POSITION_POWER
    # The root keeps the weaker objects visible beside the strongest, and changes no rank.
    return resize_map(np.sqrt(odds / odds.max()), shape)


def _network_log_odds(weights: Weights, small: Rgb) -> Floats:
    return log_odds(run_network(weights.network, find_cues(small)))
