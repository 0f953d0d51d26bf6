"""The logistic loss of objects against all cells.

With each instance weighted alike, its optimum is the log of objects per pixel, which is the order in
which to spend a budget of pixels.
"""

import cv2
import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.fitting.mosaics import Mosaic

_OBJECT_CELLS = 4.0  # an object of the reference area weighs as much as this many cells of background
_CELL_AREA_PX, _REFERENCE_PX = 16, 400.0
_LEAST_PX = 40.0  # added to each area, so that specks do not drown the rest
_AREA_POWER = 0.8  # 1 would weigh all instances alike, and leave too little to learn large ones from
_VULNERABLE_WEIGHT = 1.5
_COUNTED = 0.85  # an object is found by its better part, so its least salient pixels are let go


def loss_slope(odds: Floats, mosaic: Mosaic) -> Floats:
    """Return the loss's derivative in each cell's log odds."""
    chance = 0.5 + 0.5 * np.tanh(odds / 2)
    # The owners are twice as fine as the cells, or small objects would fall between them.
    fine = cv2.resize(chance, mosaic.owners.shape[::-1]).reshape(-1)
    places = np.flatnonzero(mosaic.owners)
    places = places[np.argsort(2.0 * mosaic.owners.take(places) - fine[places], kind="stable")]
    owners = mosaic.owners.take(places)
    counts = np.bincount(owners, minlength=len(mosaic.areas_px))
    ranks = (np.arange(len(places)) + 0.5 - (np.cumsum(counts) - counts)[owners]) / counts[owners]

    weights = ((mosaic.areas_px + _LEAST_PX) / _REFERENCE_PX) ** -_AREA_POWER
    weights *= (
        np.where(mosaic.vulnerable, _VULNERABLE_WEIGHT, 1)
        * _OBJECT_CELLS
        * _CELL_AREA_PX
        / _REFERENCE_PX
        / _COUNTED
    )
    pull = np.zeros(mosaic.owners.shape, np.float32)
    pull.put(places, weights[owners] * (ranks < _COUNTED) * (1 - fine[places]))
    slope = chance - cv2.resize(pull, odds.shape[::-1], interpolation=cv2.INTER_AREA)
    return np.asarray(slope / odds.size, np.float32)
