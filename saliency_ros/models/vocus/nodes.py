"""Samples picked along an axis, and the interpolation between them."""

import numpy as np

from saliency_ros.imaging.banded import Band, Indices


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
