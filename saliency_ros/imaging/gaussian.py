"""The Gaussian bell, with a peak of 1."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from saliency_ros.imaging.banded import Doubles

_Float = TypeVar("_Float", bound="np.floating[Any]")


def bell(distances: NDArray[_Float], sigma: float) -> NDArray[_Float]:
    """Return exp(−distance² / 2σ²)."""
    heights: NDArray[_Float] = np.exp(-0.5 * (distances / sigma) ** 2)
    return heights


def bell_taps(sigma: float, radius: int) -> Doubles:
    """Return the 2 · radius + 1 taps of a filter. With a radius of 0, `sigma` may be 0."""
    return bell(np.arange(-radius, radius + 1.0), sigma) if radius else np.ones(1)


def bell_along(length: int, centre: float, sigma: float) -> Doubles:
    """Return a value for each pixel of an axis. `centre` and `sigma` are shares of its length."""
    return bell(np.arange(length, dtype=np.float64) + 0.5 - centre * length, sigma * length)
