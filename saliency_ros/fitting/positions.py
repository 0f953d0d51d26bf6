"""Fits the position prior."""

from collections.abc import Sequence

import cv2
import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.attention.objects import FIRST_OBJECT
from saliency_ros.fitting.examples import Example
from saliency_ros.models.learnt.position_table import LEAST_DENSITY, TABLE_SHAPE

# Gaussians, as deviations across and down in cells of the table, and their shares.
# The wide one ranks the places where no object was seen.
_BLURS = ((1.5, 2.0, 1.0), (4.5, 8.0, 0.1), (12.0, 40.0, 0.02))


def usual_horizon(examples: Sequence[Example]) -> float:
    """Return the calibrations' horizon, else the objects' median top: a camera is about as high as a roof."""
    known = [example.horizon for example in examples if example.horizon is not None]
    return float(np.median(known or np.concatenate([_tops(example) for example in examples])))


def fit_table(examples: Sequence[Example], horizon: float) -> Floats:
    """Return the smoothed density of objects, left and right alike, with each instance weighted alike."""
    rows, columns = TABLE_SHAPE[0] // 2, TABLE_SHAPE[1]
    counts = np.zeros(TABLE_SHAPE, np.float32)
    for example in examples:
        shares = np.concatenate([np.zeros(FIRST_OBJECT), 1 / np.maximum(example.areas_px, 1)])
        density = shares.astype(np.float32).take(example.owners)
        top = round(rows * (1 - (horizon if example.horizon is None else example.horizon)))
        counts[top : top + rows] += cv2.resize(density, (columns, rows), interpolation=cv2.INTER_AREA)
    counts = counts + counts[:, ::-1]
    table = np.zeros_like(counts)
    for across, down, share in _BLURS:
        table += share * cv2.GaussianBlur(counts, (0, 0), across, sigmaY=down)
    return np.asarray(np.maximum(table / max(table.max(), LEAST_DENSITY**2), LEAST_DENSITY), np.float32)


def _tops(example: Example) -> Floats:
    objects = example.objects
    first_pixels = objects.runs[objects.first_run[:-1][example.areas_px > 0], 0]
    return np.asarray(first_pixels // objects.shape[1] / objects.shape[0], np.float32)
