"""The orientation energy of Walther and Koch: 9 x 9 Gabor filters, evaluated only where they are needed."""

import numpy as np

from saliency_ros.arrays import Floats, Shape
from saliency_ros.imaging.banded import Indices
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, load, load_one, load_whole, registers, store

ANGLES = 4  # 0°, 45°, 90° and 135°

_RADIUS = 4
_SIDE = 2 * _RADIUS + 1
_SIGMA = 2.3333
_PERIOD = 7

# In the four rows at either edge, the authors' program multiplies a response by the kernel's sum over the sum
# of its part inside the map. The kernels sum to 0, so that gain is 0. For the odd kernel at 90° both sums are
# rounding errors, whose ratios are given here: the published figures depend on them.
_ODD_90 = ANGLES + 2
_TOP_GAINS = (51 / 32, 153 / 64, 153 / 224, 51 / 16)
_BOTTOM_GAINS = (153 / 64, 153 / 80, 153 / 16, 51 / 32)


class RoundGabor:
    """|even response| + |odd response| at four angles, at chosen rows and columns of a map of one size."""

    def __init__(self, shape: Shape, rows: Indices, columns: Indices) -> None:
        self._rows, self._columns = rows, columns
        self._gains = _edge_gains(shape[0])
        self._kernels = _kernels()

    def __call__(self, plane: Floats) -> Floats:
        """Return a stack of four maps. Everything outside the plane counts as 0."""
        out = np.empty((ANGLES, len(self._rows), len(self._columns)), np.float32)
        _energies(_zero_padded(plane), self._kernels, self._gains, self._rows, self._columns, out)
        return out


def _kernels() -> Floats:
    """Return, for each offset, the four even and the four odd kernels in the first lanes."""
    y, x = np.mgrid[-_RADIUS : _RADIUS + 1, -_RADIUS : _RADIUS + 1][..., None]
    angles = np.arange(ANGLES) * np.pi / ANGLES
    phase = 2 * np.pi / _PERIOD * (y * np.cos(angles) - x * np.sin(angles))
    kernels = np.exp(-(x**2 + y**2) / (2 * _SIGMA**2)) * np.dstack([np.cos(phase), np.sin(phase)])
    kernels -= kernels.mean(axis=(0, 1))
    lanes = np.zeros((_SIDE, _SIDE, LANES), np.float32)
    lanes[..., : 2 * ANGLES] = kernels / np.sqrt((kernels**2).sum(axis=(0, 1)))
    return lanes


def _edge_gains(height: int) -> Floats:
    gains = np.ones((height, LANES), np.float32)
    if height >= _RADIUS:
        is_kept = np.arange(LANES) == _ODD_90
        gains[:_RADIUS] *= np.outer(_TOP_GAINS, is_kept)
        gains[-_RADIUS:] *= np.outer(_BOTTOM_GAINS, is_kept)
    return gains


@kernel
def _zero_padded(plane: Floats) -> Floats:
    height, width = plane.shape
    padded = np.zeros((height + 2 * _RADIUS, width + 2 * _RADIUS), np.float32)
    for y in range(height):
        for x in range(0, width, LANES):
            store(padded, (y + _RADIUS, x + _RADIUS), load(plane, (y, x)))
    return padded


@kernel
def _energies(
    padded: Floats, kernels: Floats, gains: Floats, rows: Indices, columns: Indices, out: Floats
) -> None:
    """Filter with all eight kernels at once, one in each lane."""
    width, last = padded.shape[1] - 2 * _RADIUS, len(columns) - 1
    magnitudes = np.empty((len(columns), LANES), np.float32)
    for row in range(len(rows)):
        y = rows[row]
        for start in range(0, len(columns), REGISTERS):
            sums = registers()
            for dy in range(_SIDE):
                for dx in range(_SIDE):
                    taps = load_whole(kernels, (dy, dx, 0))
                    for i in range(REGISTERS):
                        sums[i] += load_one(padded, (y + dy, columns[min(start + i, last)] + dx)) * taps
            for i in range(REGISTERS):
                column = min(start + i, last)
                if _RADIUS <= columns[column] < width - _RADIUS:
                    sums[i] = sums[i] * load(gains, (y, 0))
                store(magnitudes, (column, 0), abs(sums[i]))
        for column in range(len(columns)):
            for angle in range(ANGLES):
                out[angle, row, column] = magnitudes[column, angle] + magnitudes[column, ANGLES + angle]
