"""The logistic loss of objects against all cells.

With each instance weighted alike, its optimum is the log of objects per pixel, which is the order in
which to spend a budget of pixels.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Mask
from saliency_ros.attention.objects import FIRST_OBJECT

_REFERENCE_PX, _REFERENCE_WORTH = 400.0, 1000
_LEAST_PX = 30.0  # added to each area, so that specks do not drown the rest
_AREA_POWER = 0.75  # 1 would weigh all instances alike, and leave too little to learn large ones from
_VULNERABLE_WEIGHT = 1.5
_CORE = 0.7  # an object is found by half of its pixels, so its rim is let go
# The weight of a reference object's pixel, against 1 for the background. It is this high so that the
# network spends its effort on doubtful places, where budgets end, and not on ranking the sure ones.
_PULL = 0.35


def paint_worth(owners: NDArray[np.uint16], areas_px: Floats, vulnerable: Mask) -> NDArray[np.uint16]:
    """Return what it is worth to attend to each pixel: 0 on the background, 1 on rims, more in cores."""
    square = np.ones((3, 3), np.uint8)
    on_object = owners >= FIRST_OBJECT
    inside = on_object & (cv2.erode(owners, square) == cv2.dilate(owners, square))
    depth = cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, 3) + on_object
    places = np.flatnonzero(on_object)
    places = places[np.lexsort((-cv2.GaussianBlur(depth, (0, 0), 3).take(places), owners.take(places)))]
    objects = owners.take(places) - FIRST_OBJECT
    counts = np.bincount(objects, minlength=len(areas_px))
    ranks = (np.arange(len(places)) + 0.5 - (np.cumsum(counts) - counts)[objects]) / counts[objects]

    weights = _REFERENCE_WORTH * ((areas_px + _LEAST_PX) / _REFERENCE_PX) ** -_AREA_POWER
    weights *= np.where(vulnerable, _VULNERABLE_WEIGHT, 1)
    worth = np.zeros_like(owners)
    worth.put(places, np.where(ranks < _CORE, np.ceil(weights)[objects], 1))
    return worth


def zoomed_worth(worth: NDArray[np.uint16], zoom: float) -> Floats:
    """Return the worth of pixels whose objects are shown `zoom` times as large."""
    return worth.astype(np.float32) * np.float32(zoom ** (-2 * _AREA_POWER) / _REFERENCE_WORTH)


def loss_slope(odds: Floats, worth: Floats) -> Floats:
    """Return the loss's derivative in each cell's log odds, given the worth of the picture's pixels."""
    chance = 0.5 + 0.5 * np.tanh(odds / 2)
    pull = _PULL * cv2.resize(worth, odds.shape[::-1], interpolation=cv2.INTER_AREA)
    return np.asarray((chance - pull * (1 - chance)) / odds.size, np.float32)
