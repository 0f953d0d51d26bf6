"""The orientation energy of Harel, Koch and Perona: Gabor filters twice as long as they are wide.

A kernel is exp(−v²/32) along its stripes times exp(−u²/8 + 2iu) across them, so it takes two passes along
lines. On the diagonals the pixels form two interleaved lattices, and the first pass runs once for each.
The kernels end where their envelope is about 0.001, not on the authors' square of 27 x 27.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Shape
from saliency_ros.imaging.banded import Indices, smoothing
from saliency_ros.imaging.blocks import Separable
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import (
    LANES,
    REGISTERS,
    load,
    load_one,
    load_whole,
    prevent_unrolling,
    registers,
    store,
)

RADIUS = 13  # of the authors' square, over which the even kernel's mean is removed

_STEPS_ACROSS = ((1, 0), (1, -1), (0, -1), (-1, -1))  # (y, x), for 0°, 45°, 90° and 135°
_REACH_ACROSS = 8
_REACH_ALONG = 15
_BORDER = 18  # the furthest that both passes together reach along an axis
_PAIRS = REGISTERS // 2  # rows filtered together, each with an even and an odd sum


class _Passes(NamedTuple):
    """Both passes of one angle. Offsets are (y, x) from the corner of what a pass reads."""

    along_offsets: Indices  # lattice, tap, axis
    along_weights: Floats  # lattice, tap
    across_offsets: Indices  # tap, then lattice and both axes
    across_weights: Floats  # tap, then even or odd
    even_sum: float
    margin: Shape  # that the second pass needs around the map


class LongGabor:
    """|even response| + |odd response| at four angles, for maps of one size."""

    def __init__(self, shape: Shape) -> None:
        self._angles = [_passes(*step) for step in _STEPS_ACROSS]
        self._local_mean = Separable.of(*(smoothing(np.ones(2 * RADIUS + 1), side) for side in shape))

    def __call__(self, plane: Floats) -> Floats:
        """Return a stack of four maps. The edge samples are repeated outwards."""
        # One row is spare, so that lanes may be read past the end of any other.
        bordered = cv2.copyMakeBorder(plane, _BORDER, _BORDER + 1, _BORDER, _BORDER, cv2.BORDER_REPLICATE)
        padded = np.asarray(bordered, np.float32)
        local_mean = self._local_mean(plane[None])[0]
        out = np.empty((len(self._angles), *plane.shape), np.float32)
        for passes, energy in zip(self._angles, out, strict=True):
            _filter_across(_filter_along(padded, passes), passes, local_mean, energy)
        return out


def _passes(step_y: int, step_x: int) -> _Passes:
    across, along = np.array([step_y, step_x]), np.array([-step_x, step_y])
    lattices = step_y**2 + step_x**2
    # The pixel (p·across + q·along) / lattices, with p ≡ q modulo lattices, has u = p·unit and v = q·unit.
    unit = 1 / math.sqrt(lattices)
    p_max, q_max = int(_REACH_ACROSS / unit), min(int(_REACH_ALONG / unit), RADIUS * lattices)
    p = np.arange(-p_max, p_max + 1)
    lattice = np.arange(lattices)[:, None]
    q = np.arange(-(q_max // lattices) * lattices, q_max + 1, lattices) - lattice
    q = np.where(q < -q_max, q[:, -1:] + lattices, q)

    envelope = np.exp(-((q * unit) ** 2) / 32)
    wave = np.exp(-((p * unit) ** 2) / 8)[:, None] * np.stack([np.cos(2 * p * unit), np.sin(2 * p * unit)], 1)
    wave /= np.sqrt((wave**2 * (envelope**2).sum(axis=1)[p % lattices, None]).sum(axis=0))

    across_offsets = np.outer(p // lattices, across)
    margin = np.abs(across_offsets).max(axis=0)
    along_offsets = (lattice[..., None] * across + q[..., None] * along) // lattices
    return _Passes(
        along_offsets + _BORDER - margin,
        envelope.astype(np.float32),
        np.column_stack([p % lattices, across_offsets + margin]),
        wave.astype(np.float32),
        float((wave[:, 0] * envelope.sum(axis=1)[p % lattices]).sum()),
        (int(margin[0]), int(margin[1])),
    )


@kernel
def _filter_along(padded: Floats, passes: _Passes) -> Floats:
    """Smooth each lattice along the stripes. The result ends with a spare row, as `padded` does."""
    offsets, weights = passes.along_offsets, passes.along_weights
    samples, pitch = padded.reshape(-1), padded.shape[1]
    height = len(padded) - 1 - 2 * (_BORDER - passes.margin[0])
    width = pitch - 2 * (_BORDER - passes.margin[1])
    out = np.empty((len(weights), height + 1, max(width, LANES)), np.float32)  # room for whole lanes
    out[:, height] = 0
    for top in range(0, height, REGISTERS):
        for lattice in range(len(weights)):
            for x in range(0, width, LANES):
                sums = registers()
                for tap in range(weights.shape[1]):
                    prevent_unrolling()
                    start = offsets[lattice, tap, 0] * pitch + offsets[lattice, tap, 1] + x
                    weight = load_one(weights, (lattice, tap))
                    for i in range(REGISTERS):
                        sums[i] += weight * load_whole(samples, (start + min(top + i, height - 1) * pitch,))
                for i in range(REGISTERS):
                    store(out, (lattice, min(top + i, height - 1), x), sums[i])
    return out


@kernel
def _filter_across(smoothed: Floats, passes: _Passes, local_mean: Floats, out: Floats) -> None:
    """Apply the even and the odd wave across the stripes, and add their magnitudes."""
    offsets, weights = passes.across_offsets, passes.across_weights
    samples, (_, rows, pitch) = smoothed.reshape(-1), smoothed.shape
    starts = (offsets[:, 0] * rows + offsets[:, 1]) * pitch + offsets[:, 2]
    height, width = out.shape
    for top in range(0, height, _PAIRS):
        for x in range(0, width, LANES):
            even, odd = registers(), registers()
            for tap in range(len(weights)):
                prevent_unrolling()
                for i in range(_PAIRS):
                    values = load_whole(samples, (starts[tap] + x + min(top + i, height - 1) * pitch,))
                    even[i] += load_one(weights, (tap, 0)) * values
                    odd[i] += load_one(weights, (tap, 1)) * values
            for i in range(_PAIRS):
                at = (min(top + i, height - 1), x)
                store(out, at, abs(even[i] - passes.even_sum * load(local_mean, at)) + abs(odd[i]))
