"""A wide, cut Gaussian at a cost that does not depend on its width.

Within the cut, the taps are a sum of a few cosines of the distance i − j. Each cosine splits into
cos ωi · cos ωj + sin ωi · sin ωj, so the filter needs only sums over the window, which are updated
as it slides by the sample that enters and the one that leaves.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.imaging.banded import Band
from saliency_ros.imaging.gaussian import bell_taps
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, load, load_one, registers, store
from saliency_ros.simd.tile_transpose import transpose_tile

MAX_RADIUS_SIGMAS = 2.0  # up to here the cosines miss no tap by more than 10⁻⁶ of the middle one
_FREQUENCY_SCALE = 0.9  # the frequencies are scaled by this, which gives the best fit at that radius


class Sliding(NamedTuple):
    """Output i is Σ after[i, k] · before[j, k] · input j, over all k and all j within `radius` of i."""

    before: Floats
    after: Floats
    radius: int

    @staticmethod
    def of(band: Band, sigma: float) -> Sliding:
        """Prepare a centred filter whose rows are multiples of a Gaussian, cut at the axis's ends."""
        radius = band.weights.shape[1] // 2
        # A Gaussian is the Fourier integral of a Gaussian, so Gauss–Hermite nodes make good frequencies.
        nodes, _ = np.polynomial.hermite_e.hermegauss(REGISTERS)
        frequencies = nodes[nodes > 0] * _FREQUENCY_SCALE / sigma
        cosines = np.cos(np.outer(np.arange(-radius, radius + 1), frequencies))
        shares = np.linalg.lstsq(cosines, bell_taps(sigma, radius), rcond=None)[0]
        phases = np.outer(np.arange(len(band)), frequencies)
        before = np.hstack([np.cos(phases), np.sin(phases)])
        after = before * np.tile(shares, 2) * band.weights[:, radius, None]
        return Sliding(before.astype(np.float32), after.astype(np.float32), radius)


@kernel
def slide_and_transpose(matrix: Sliding, source: Floats, out: Floats) -> None:
    """Set `out` to (A·source)ᵀ."""
    before, after, radius = matrix
    height, width = source.shape
    tile = np.zeros((LANES, LANES), np.float32)
    for x in range(0, width, LANES):
        sums = registers()
        for y in range(-radius, height):
            if y + radius < height:
                entering = load(source, (y + radius, x))
                for k in range(REGISTERS):
                    sums[k] += load_one(before, (y + radius, k)) * entering
            if y < 0:
                continue
            total = load_one(after, (y, 0)) * sums[0]
            for k in range(1, REGISTERS):
                total += load_one(after, (y, k)) * sums[k]
            store(tile, (y % LANES, 0), total)
            if y >= radius:
                leaving = load(source, (y - radius, x))
                for k in range(REGISTERS):
                    sums[k] = sums[k] - load_one(before, (y - radius, k)) * leaving
            if y % LANES == LANES - 1 or y == height - 1:
                transpose_tile(tile)
                for row in range(min(LANES, width - x)):
                    store(out, (x + row, y - y % LANES), load(tile, (row, 0)))
