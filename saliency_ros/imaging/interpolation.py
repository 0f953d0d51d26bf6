"""OpenCV's ways of resizing, as banded matrices."""

import numpy as np

from saliency_ros.imaging.banded import Band, Doubles, Indices, centres


def linear(inputs: int, outputs: int) -> Band:
    """Return OpenCV's linear mode."""
    sources, distances = _around(inputs, outputs, 1)
    return Band(sources, 1 - distances)


def sharp_cubic(inputs: int, outputs: int) -> Band:
    """Return OpenCV's cubic mode: Keys' kernel with a = −0.75."""
    sources, t = _around(inputs, outputs, 2)
    return Band(sources, np.where(t <= 1, (1.25 * t - 2.25) * t**2 + 1, -0.75 * (t - 1) * (t - 2) ** 2))


def _around(inputs: int, outputs: int, radius: int) -> tuple[Indices, Doubles]:
    """Return the inputs around each output and their distances, with centres aligned and edges repeated."""
    middles = centres(inputs, outputs)[:, None]
    sources = np.floor(middles).astype(np.intp) + np.arange(1 - radius, radius + 1)
    return np.clip(sources, 0, inputs - 1), np.abs(middles - sources)
