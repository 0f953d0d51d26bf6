"""Densities, as gaze models give them. Nearly 0 everywhere, they would win on MAE and reach no threshold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

PLAIN, DENSITIES, LOG_DENSITIES = "values from 0 to 1", "densities", "log-densities"
_MAX_LOG_SUM = 3  # one that was resized may have 20 times the pixels, or a twentieth


def kind_of(samples: NDArray[Any]) -> str:
    """Tell a density by its sum of 1, and a log-density likewise."""
    if samples.dtype.kind != "f" or not samples.size or (highest := samples.max()) >= 1:
        return PLAIN
    if -np.inf < highest < 0:
        log_sum = highest + np.log(np.exp(samples - highest, dtype=np.float32).sum())
        return LOG_DENSITIES if abs(log_sum) < _MAX_LOG_SUM else PLAIN
    return DENSITIES if abs(samples.sum(dtype=np.float64) - 1) < 1e-3 else PLAIN


def scaled_to_peak(samples: NDArray[Any], kind: str) -> NDArray[Any]:
    """Return a density, or the one of a log-density, with a peak of 1."""
    peak = samples.max()
    if kind == LOG_DENSITIES:
        return np.asarray(np.exp(samples - peak, dtype=np.float32))
    return np.asarray(samples / np.float64(peak)) if 0 < peak < np.inf else samples
