"""Linear maps along one axis of a picture, as banded matrices that can be chained before they are used."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Doubles: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Band:
    """The matrix whose output i is the sum over t of `weights[i, t]` times input `sources[i, t]`."""

    sources: Indices
    weights: Doubles

    def __len__(self) -> int:
        return len(self.sources)

    def __matmul__(self, earlier: Band) -> Band:
        """Return the matrix that applies `earlier`, then this one."""
        sources = earlier.sources[self.sources].reshape(len(self), -1)
        weights = self.weights[:, :, None] * earlier.weights[self.sources]
        first, last = sources.min(axis=1, keepdims=True), sources.max(axis=1, keepdims=True)
        merged = np.zeros((len(self), int((last - first).max()) + 1))
        np.add.at(merged, (np.arange(len(self))[:, None], sources - first), weights.reshape(len(self), -1))
        return Band(np.minimum(first + np.arange(merged.shape[1]), last), merged)


def diagonal(factors: Doubles) -> Band:
    """Return the matrix that multiplies each sample by its factor."""
    return Band(np.arange(len(factors))[:, None], factors[:, None])


def selection(sources: Indices) -> Band:
    """Return the matrix that copies the given samples."""
    return Band(sources[:, None], np.ones((len(sources), 1)))


def weighted_mean(sources: Indices, taps: ArrayLike, length: int, *, total: float = 1) -> Band:
    """Return a filter that drops the taps outside an axis, and scales the others to add up to `total`."""
    weights = np.where((sources >= 0) & (sources < length), taps, 0.0)
    return Band(np.clip(sources, 0, length - 1), weights * (total / weights.sum(axis=1, keepdims=True)))


def smoothing(taps: Doubles, length: int) -> Band:
    """Return a centred filter, scaled to add up to 1, that repeats the edge samples outwards."""
    sources = np.clip(neighbours(length, len(taps) // 2), 0, length - 1)
    return Band(sources, np.broadcast_to(taps / taps.sum(), sources.shape))


def centres(inputs: int, outputs: int) -> Doubles:
    """Return where the outputs of a resizing lie, in input samples."""
    return (np.arange(outputs, dtype=np.float64) + 0.5) * inputs / outputs - 0.5


def mirrored(indices: Indices, length: int) -> Indices:
    """Fold indices into an axis, as in a mirror that repeats the edge sample."""
    folded = indices % (2 * length)
    inside: Indices = np.minimum(folded, 2 * length - 1 - folded)
    return inside


def neighbours(length: int, radius: int) -> Indices:
    """Return, for each sample of an axis, the indices up to `radius` away, inside the axis or not."""
    return np.add.outer(np.arange(length), np.arange(-radius, radius + 1))


def round_half_up(value: float) -> int:
    """Round as the models' authors do; `round` takes halves to the even neighbour."""
    return math.floor(value + 0.5)
