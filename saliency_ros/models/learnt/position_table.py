"""Where road users appear, by column and by height above or below the horizon."""

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Shape
from saliency_ros.imaging.resize.bilinear import resize_map

# Rows run from one frame height above the horizon to one below. Values are densities, at most 1.
TABLE_SHAPE = (192, 24)
LEAST_DENSITY = 1e-6

_HORIZON_SIGMA = 0.1  # how far a camera's horizon is expected to lie from the fitted one, in frame heights
_EVIDENCE_WEIGHT = 12  # how many independent observations one frame counts as, against that prior


def place_table(table: Floats, horizon: float, shape: Shape) -> Floats:
    """Return the density over a frame whose horizon lies at the given share of its height."""
    rows = _row_positions(np.array(horizon), shape[0])
    above = np.minimum(rows.astype(np.intp), len(table) - 2)
    share = (rows - above).astype(np.float32)[:, None]
    return resize_map(np.minimum(table[above] * (1 - share) + table[above + 1] * share, 1), shape)


def estimate_horizon(table: Floats, usual: float, evidence: Floats) -> float:
    """Return the posterior mean of the horizon, given a map of what looks like a road user."""
    candidates = np.linspace(0, 1, 101)
    by_column = resize_map(table.max(axis=0, keepdims=True), (1, evidence.shape[1]))
    expected = np.interp(_row_positions(candidates, len(evidence)), np.arange(len(table)), table.mean(axis=1))
    agreement = (expected * (evidence * by_column).sum(axis=1)).sum(axis=1)
    log_posterior = _EVIDENCE_WEIGHT * np.log(agreement) - 0.5 * ((candidates - usual) / _HORIZON_SIGMA) ** 2
    return float(np.average(candidates, weights=np.exp(log_posterior - log_posterior.max())))


def _row_positions(horizons: NDArray[np.float64], height: int) -> NDArray[np.float64]:
    """Return, for each horizon, where each row of the frame falls in the table."""
    offsets = (np.arange(height) + 0.5) / height - horizons[..., None]
    return np.clip((offsets + 1) / 2 * TABLE_SHAPE[0] - 0.5, 0, TABLE_SHAPE[0] - 1)
