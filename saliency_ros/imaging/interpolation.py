"""OpenCV's ways of resizing, and interpolation between picked samples, as banded matrices."""

import numpy as np

from saliency_ros.imaging.banded import Band, Doubles, Indices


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
    centres = (np.arange(outputs)[:, None] + 0.5) * inputs / outputs - 0.5
    sources = np.floor(centres).astype(np.intp) + np.arange(1 - radius, radius + 1)
    return np.clip(sources, 0, inputs - 1), np.abs(centres - sources)


def spread_nodes(length: int, spacing: float) -> Indices:
    """Return samples of an axis about `spacing` apart, the first and the last among them."""
    count = min(int(np.ceil((length - 1) / max(spacing, 1))) + 1, length)
    return np.rint(np.linspace(0, length - 1, count)).astype(np.intp)


def through_nodes(nodes: Indices) -> Band:
    """Return the matrix that restores an axis from `spread_nodes`, by cubics through the four nearest."""
    samples = np.arange(nodes[-1] + 1)
    order = 1 if len(nodes) == len(samples) else min(4, len(nodes))
    first = np.searchsorted(nodes, samples) - order // 2
    sources = np.clip(first, 0, len(nodes) - order)[:, None] + np.arange(order)
    known = nodes[sources]
    weights = np.ones(sources.shape)
    for i in range(order):  # Lagrange's form
        for j in range(order):
            if i != j:
                weights[:, i] *= (samples - known[:, j]) / (known[:, i] - known[:, j])
    return Band(sources, weights)
