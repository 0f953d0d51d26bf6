"""Statistics of the patch around each node of a grid that is laid over a plane. Borders are mirrored."""

import math

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Shape
from saliency_ros.imaging.banded import Doubles, round_half_up
from saliency_ros.imaging.blocks import Separable
from saliency_ros.models.gaffe.mirrored import mirrored_filter, mirrored_gaussian

_LEAST_TERM = 2e-3  # separable terms of the window below this share of the first are dropped
_CELL_SIGMA = 0.35  # in cells: enough for each pixel to count in its cell's mean
_ROUNDING = 1e-6  # a variance below this share of the mean square is noise


class PatchMoments:
    """The mean and the deviation under the round window 1 + cos(π r / radius)."""

    def __init__(self, shape: Shape, grid: Shape, radius_px: float) -> None:
        steps = [side / nodes for side, nodes in zip(shape, grid, strict=True)]
        self._cell_means = Separable.of(
            *(
                mirrored_gaussian(_CELL_SIGMA * math.sqrt(step**2 - 1), side, nodes)
                for step, side, nodes in zip(steps, shape, grid, strict=True)
            )
        )
        self._terms = [
            Separable.of(*map(mirrored_filter, taps, grid)) for taps in _window_terms(radius_px, steps)
        ]
        self._grid = grid

    def __call__(self, plane: Floats) -> tuple[Floats, Floats]:
        """Return the mean and the deviation at each node. The plane is overwritten with its square."""
        cells = np.empty((2, *self._grid), np.float32)
        self._cell_means(plane[None], cells[:1])
        self._cell_means(np.square(plane, out=plane)[None], cells[1:])
        moments = self._terms[0](cells)
        for term in self._terms[1:]:
            moments += term(cells)
        mean, mean_square = moments
        return mean, np.sqrt(np.maximum(mean_square * np.float32(1 - _ROUNDING) - mean * mean, 0))


def _window_terms(radius_px: float, steps: list[float]) -> list[tuple[Doubles, Doubles]]:
    """Return the window as a sum of products of vertical and horizontal taps, from its singular vectors."""
    y, x = (np.arange(-(radius_px // step), radius_px // step + 1) * step for step in steps)
    window = 1 + np.cos(np.pi * np.minimum(np.hypot(y[:, None], x) / radius_px, 1))
    columns, strengths, rows = np.linalg.svd(window, full_matrices=False)
    rank = np.count_nonzero(strengths >= _LEAST_TERM * strengths[0])
    columns, rows = (columns * strengths).T[:rank], rows[:rank]
    total = (columns.sum(axis=1) * rows.sum(axis=1)).sum()
    return list(zip(columns / total, rows, strict=True))


class BandPassPeak:
    """The largest absolute difference of the Gaussians of σ and 2σ, within a square."""

    def __init__(self, shape: Shape, grid: Shape, sigma_px: float, radius_px: int) -> None:
        axes = list(zip(shape, grid, strict=True))
        self._centre = Separable.of(*(mirrored_gaussian(sigma_px, side, nodes) for side, nodes in axes))
        # Variances add, so the wider Gaussian is made on the grid, from the narrower one.
        self._surround = Separable.of(
            *(mirrored_gaussian(math.sqrt(3) * sigma_px * nodes / side, nodes, nodes) for side, nodes in axes)
        )
        radii = [min(round_half_up(radius_px * nodes / side), nodes - 1) for side, nodes in axes]
        self._square = np.ones([2 * radius + 1 for radius in radii], np.uint8)

    def __call__(self, plane: Floats) -> Floats:
        """Return the peak around each node."""
        centre = self._centre(plane[None])
        return np.asarray(
            cv2.dilate(cv2.absdiff(centre[0], self._surround(centre)[0]), self._square), np.float32
        )
