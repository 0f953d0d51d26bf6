"""The isotropic symmetry operator of Reisfeld, Wolfson and Yeshurun (IJCV 14, 1995)."""

import cv2
import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.imaging.banded import Indices
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, filled, load, load_one, store

_TINY = 1e-12  # keeps the direction of a zero gradient at zero


class Symmetry:
    """How strongly the gradients at p − d and p + d mirror each other, summed over a square ring of d.

    With u the gradient's direction, L = ln(1 + its length) and e = d / |d|, a pair adds
    L₁ L₂ (u₁·e − u₂·e)² exp(−|2d|² / 2σ²). The square equals the paper's two angular factors.
    """

    def __init__(self, inner_radius: int, outer_radius: int, sigma: float) -> None:
        dy, dx = np.mgrid[: outer_radius + 1, -outer_radius : outer_radius + 1]
        in_ring = np.maximum(dy, np.abs(dx)) >= inner_radius
        chosen = in_ring & ((dy > 0) | (dx > 0))  # d and −d are the same pair
        self._offsets = np.column_stack([dy[chosen], dx[chosen]])
        length = np.linalg.norm(self._offsets, axis=1, keepdims=True)
        # The root of the Gaussian goes into e, which is squared. The nearest pairs get the weight 1.
        nearness = np.exp((inner_radius**2 - length**2) / sigma**2)
        self._axes = (self._offsets / length * np.where(nearness > 1e-6, nearness, 0)).astype(np.float32)
        self._margin = outer_radius

    def __call__(self, grey: Floats) -> Floats:
        """Return the map, up to a fixed factor. Pairs that touch or cross the border add nothing."""
        height, width = grey.shape
        margin = self._margin
        gradients = np.zeros((3, height + 2 * margin, width + 2 * margin + LANES), np.float32)
        _gradients(grey, margin, gradients)
        cv2.log(gradients[2] + np.float32(1), gradients[2])
        out = np.empty((height, width), np.float32)
        _sum_pairs(gradients, margin, self._offsets, self._axes, out)
        return out


@kernel
def _gradients(grey: Floats, margin: int, out: Floats) -> None:
    """Write the direction (y, x) and the length of Sobel's gradient at the inner pixels, inside a margin."""
    two, tiny = np.float32(2), np.float32(_TINY)
    for y in range(1, len(grey) - 1):
        above, row, below = grey[y - 1], grey[y], grey[y + 1]
        down, right = out[0, margin + y, margin + 1 :], out[1, margin + y, margin + 1 :]
        lengths = out[2, margin + y, margin + 1 :]
        for x in range(len(row) - 2):
            gy = below[x] - above[x] + two * (below[x + 1] - above[x + 1]) + below[x + 2] - above[x + 2]
            gx = above[x + 2] - above[x] + two * (row[x + 2] - row[x]) + below[x + 2] - below[x]
            length = np.sqrt(gy * gy + gx * gx)
            down[x], right[x], lengths[x] = gy / (length + tiny), gx / (length + tiny), length


@kernel
def _sum_pairs(gradients: Floats, margin: int, offsets: Indices, axes: Floats, out: Floats) -> None:
    """Sum L₁ L₂ ((u₁ − u₂)·e)². L is zero in the margin, so no pair needs a test."""
    for y in range(len(out)):
        for x in range(0, out.shape[1], LANES):
            total = filled(0)
            for pair in range(len(offsets)):
                dy, dx = offsets[pair, 0], offsets[pair, 1]
                y1, x1, y2, x2 = margin + y - dy, margin + x - dx, margin + y + dy, margin + x + dx
                down = load(gradients, (0, y1, x1)) - load(gradients, (0, y2, x2))
                right = load(gradients, (1, y1, x1)) - load(gradients, (1, y2, x2))
                along = down * load_one(axes, (pair, 0)) + right * load_one(axes, (pair, 1))
                total += load(gradients, (2, y1, x1)) * load(gradients, (2, y2, x2)) * (along * along)
            store(out, (y, x), total)
