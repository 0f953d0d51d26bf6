"""The iterated normalisation of Itti and Koch (Vision Research 40, 2000), which leaves a map's few peaks."""

import math
from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Floats, Shape
from saliency_ros.imaging.banded import bell, neighbours, weighted_mean
from saliency_ros.imaging.blocks import Separable, apply_horizontal, apply_vertical
from saliency_ros.imaging.kernel import kernel
from saliency_ros.imaging.lanes import LANES, filled, lane_max, load, maximum, store

_REACH = math.sqrt(2 * math.log(100))  # deviations at which a Gaussian has fallen to 1 %
_MAX_GAIN = 5.0  # a kernel far narrower than a sample adds up to more, and would overflow in a few rounds


class Competition(NamedTuple):
    """Rounds of M ↦ max(0, M + excitation(M) − inhibition(M) − bias · max M)."""

    excitation: Separable
    inhibition: Separable
    bias: float
    rounds: int

    def __call__(self, maps: Floats) -> Floats:
        """Run the rounds in place on each of a stack of non-negative maps, and return the stack."""
        _compete(self.excitation, self.inhibition, self.bias, self.rounds, maps)
        return maps


def lateral_filter(shape: Shape, gain: float, sigma: float) -> Separable:
    """Return a Gaussian of area `gain` along each axis, with `sigma` as a share of the longer side.

    It is cut to fit into the shorter side and, as in the authors' program, not scaled up again.
    """
    sigma_px = sigma * max(shape)
    radius = math.floor(sigma_px * _REACH)
    if (limit := min(shape) // 2 - 1) > 0:
        radius = min(radius, limit)
    taps = bell(sigma_px, radius)
    total = min(gain * taps.sum() / (sigma_px * math.sqrt(2 * math.pi)), _MAX_GAIN)
    return Separable.of(*(weighted_mean(neighbours(side, radius), taps, side, total=total) for side in shape))


@kernel
def _compete(excitation: Separable, inhibition: Separable, bias: float, rounds: int, maps: Floats) -> None:
    _, height, width = maps.shape
    scratch = np.empty((3, height, width), np.float32)
    between, excited, inhibited = scratch[0], scratch[1], scratch[2]
    for index in range(len(maps)):
        current = maps[index]
        for _ in range(rounds):
            apply_vertical(excitation.vertical, current, between)
            apply_horizontal(excitation.horizontal, between, excited)
            apply_vertical(inhibition.vertical, current, between)
            apply_horizontal(inhibition.horizontal, between, inhibited)
            _update(current.reshape(-1), excited.reshape(-1), inhibited.reshape(-1), bias)


@kernel
def _update(current: Floats, excited: Floats, inhibited: Floats, bias: float) -> None:
    peaks = filled(0)
    for i in range(0, len(current), LANES):
        peaks = maximum(peaks, load(current, (i,)))
    drop = bias * lane_max(peaks)
    for i in range(0, len(current), LANES):
        balance = load(current, (i,)) + load(excited, (i,)) - load(inhibited, (i,)) - drop
        store(current, (i,), maximum(balance, 0))
