"""The iterated normalisation of Itti and Koch (Vision Research 40, 2000), which leaves a map's few peaks."""

import math
from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Floats, Shape
from saliency_ros.imaging.banded import neighbours, weighted_mean
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.extremes import largest
from saliency_ros.imaging.gaussian import bell_taps
from saliency_ros.models.itti_koch.sliding import MAX_RADIUS_SIGMAS, Sliding, slide_and_transpose
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, load, maximum, store

_MIN_SLIDING_RADIUS = 20  # below it, `Separable` is faster than `Sliding`
_BATCH_VALUES = 1 << 15  # maps go through the rounds in batches of this size, which fit the CPU's cache
_REACH = math.sqrt(2 * math.log(100))  # deviations at which a Gaussian has fallen to 1 %
_MAX_GAIN = 5.0  # a kernel far narrower than a sample adds up to more, and would overflow in a few rounds


class _WideFilter(NamedTuple):
    """A `Separable` for long kernels."""

    vertical: Sliding
    horizontal: Sliding

    def __call__(self, maps: Floats, out: Floats | None = None) -> Floats:
        out = np.empty_like(maps) if out is None else out
        between = np.empty((maps.shape[2], maps.shape[1]), np.float32)
        for source, target in zip(maps, out, strict=True):
            slide_and_transpose(self.vertical, source, between)
            slide_and_transpose(self.horizontal, between, target)
        return out


class Competition(NamedTuple):
    """Rounds of M ↦ max(0, M + excitation(M) − inhibition(M) − bias · max M)."""

    excitation: Separable | _WideFilter
    inhibition: Separable | _WideFilter
    bias: float
    rounds: int

    def __call__(self, maps: Floats) -> Floats:
        """Run the rounds in place on each of a stack of non-negative maps, and return the stack."""
        count = max(_BATCH_VALUES // maps[0].size, 1)
        for start in range(0, len(maps), count):
            batch = maps[start : start + count]
            excited, inhibited = np.empty_like(batch), np.empty_like(batch)
            for _ in range(self.rounds):
                _update(batch, self.excitation(batch, excited), self.inhibition(batch, inhibited), self.bias)
        return maps


def lateral_filter(shape: Shape, gain: float, sigma: float) -> Separable | _WideFilter:
    """Return a Gaussian of area `gain` along each axis, with `sigma` as a share of the longer side.

    It is cut to fit into the shorter side and, as in the authors' program, not scaled up again.
    """
    sigma_px = sigma * max(shape)
    radius = math.floor(sigma_px * _REACH)
    if (limit := min(shape) // 2 - 1) > 0:
        radius = min(radius, limit)
    taps = bell_taps(sigma_px, radius)
    total = min(gain * taps.sum() / (sigma_px * math.sqrt(2 * math.pi)), _MAX_GAIN)
    bands = [weighted_mean(neighbours(side, radius), taps, side, total=total) for side in shape]
    if _MIN_SLIDING_RADIUS <= radius <= MAX_RADIUS_SIGMAS * sigma_px:
        return _WideFilter(*(Sliding.of(band, sigma_px) for band in bands))
    return Separable.of(*bands)


@kernel
def _update(maps: Floats, excited: Floats, inhibited: Floats, bias: float) -> None:
    current, plus, minus = (
        maps.reshape(len(maps), -1),
        excited.reshape(len(maps), -1),
        inhibited.reshape(len(maps), -1),
    )
    for index in range(len(maps)):
        drop = bias * largest(current[index])
        for i in range(0, current.shape[1], LANES):
            at = index, i
            store(current, at, maximum(load(current, at) + load(plus, at) - load(minus, at) - drop, 0))
