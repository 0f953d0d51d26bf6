"""Linear and cubic resizing along one axis, as banded matrices, with pixel centres aligned."""

import math

import numpy as np

from saliency_ros.imaging.banded import Band, Doubles, Indices, centres, mirrored


def linear(inputs: int, outputs: int) -> Band:
    """Return OpenCV's linear mode."""
    return linear_at(centres(inputs, outputs), inputs)


def antialiased_linear(inputs: int, outputs: int) -> Band:
    """Return MATLAB's bilinear mode, which widens its kernel when it shrinks."""
    return linear_at(centres(inputs, outputs), inputs, max(inputs / outputs, 1))


def linear_at(positions: Doubles, inputs: int, radius: float = 1) -> Band:
    """Return the means around `positions`, under weights that fall to 0 at `radius`. Edges are mirrored."""
    sources, distances = _around(positions, radius)
    return _normalised(mirrored(sources, inputs), radius - distances)


def cubic(inputs: int, outputs: int) -> Band:
    """Return MATLAB's bicubic mode, which mirrors the edges, and widens its kernel when it shrinks."""
    widening = max(inputs / outputs, 1)
    sources, distances = _around(centres(inputs, outputs), 2 * widening)
    return _normalised(mirrored(sources, inputs), _keys_kernel(distances / widening, -0.5))


def opencv_cubic(inputs: int, outputs: int) -> Band:
    """Return OpenCV's cubic mode, which is sharper, repeats the edges, and never widens."""
    sources, distances = _around(centres(inputs, outputs), 2)
    return Band(np.clip(sources, 0, inputs - 1), _keys_kernel(distances, -0.75))


def _keys_kernel(t: Doubles, a: float) -> Doubles:
    """Return Keys' cubic convolution kernel (1981) at distances from 0 to 2."""
    return np.where(t <= 1, ((a + 2) * t - (a + 3)) * t**2 + 1, a * (t - 1) * (t - 2) ** 2)


def _around(positions: Doubles, radius: float) -> tuple[Indices, Doubles]:
    """Return the inputs around each position, inside the axis or not, and their distances up to `radius`."""
    sources = np.floor(positions - radius).astype(np.intp)[:, None] + 1 + np.arange(math.ceil(2 * radius))
    return sources, np.minimum(np.abs(positions[:, None] - sources), radius)


def _normalised(sources: Indices, weights: Doubles) -> Band:
    return Band(sources, weights / weights.sum(axis=1, keepdims=True))
