"""The logistic loss of objects against all cells.

A cell is a negative of weight 1, and also a positive with the weight of its object pixels. If all instances
weigh alike, the best log odds are those of objects per pixel: the order in which to spend a pixel budget.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Mask
from saliency_ros.attention.objects import FIRST_OBJECT

_REFERENCE_PX, _REFERENCE_WEIGHT = 400.0, 1000  # an object of this area has this weight on each pixel
_ADDED_PX = 30.0  # added to each area, so that specks do not drown the rest
_AREA_POWER = 0.75  # 1 would weigh all instances alike, and leave too little to learn large ones from
_VULNERABLE_WEIGHT = 1.5
_CORE_SHARE = 0.7  # the inner share of an object that gets its weight; half of it is enough to find it
# The weight of a reference object's pixel, against 1 for the background. It is this high so that the
# network learns to rank doubtful places, which decide what a budget finds, rather than the sure ones.
_POSITIVE_WEIGHT = 0.35


def paint_pixel_weights(owners: NDArray[np.uint16], areas_px: Floats, vulnerable: Mask) -> NDArray[np.uint16]:
    """Return each pixel's weight as a positive: 0 on the background, 1 on objects' rims, more inside."""
    square = np.ones((3, 3), np.uint8)
    on_object = owners >= FIRST_OBJECT
    inside = on_object & (cv2.erode(owners, square) == cv2.dilate(owners, square))
    depth = cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, 3) + on_object
    places = np.flatnonzero(on_object)
    places = places[np.lexsort((-cv2.GaussianBlur(depth, (0, 0), 3).take(places), owners.take(places)))]
    objects = owners.take(places) - FIRST_OBJECT
    counts = np.bincount(objects, minlength=len(areas_px))
    ranks = (np.arange(len(places)) + 0.5 - (np.cumsum(counts) - counts)[objects]) / counts[objects]

    object_weights = _REFERENCE_WEIGHT * ((areas_px + _ADDED_PX) / _REFERENCE_PX) ** -_AREA_POWER
    object_weights *= np.where(vulnerable, _VULNERABLE_WEIGHT, 1)
    pixel_weights = np.zeros_like(owners)
    pixel_weights.put(places, np.where(ranks < _CORE_SHARE, np.ceil(object_weights)[objects], 1))
    return pixel_weights


def zoomed_pixel_weights(pixel_weights: NDArray[np.uint16], zoom: float) -> Floats:
    """Return the weights of pixels whose objects are shown `zoom` times as large."""
    return pixel_weights.astype(np.float32) * np.float32(zoom ** (-2 * _AREA_POWER) / _REFERENCE_WEIGHT)


def loss_gradient(log_odds: Floats, pixel_weights: Floats) -> Floats:
    """Return the loss's derivative in each cell's log odds, given the weights of the picture's pixels."""
    probability = 0.5 + 0.5 * np.tanh(log_odds / 2)
    positive = _POSITIVE_WEIGHT * cv2.resize(
        pixel_weights, log_odds.shape[::-1], interpolation=cv2.INTER_AREA
    )
    return np.asarray((probability - positive * (1 - probability)) / log_odds.size, np.float32)
