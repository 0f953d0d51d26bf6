"""A U-shaped network: from the cues of a picture to the log odds of a road user in each cell."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.models.learnt.cues import CUES
from saliency_ros.models.learnt.layers import convolve, double_onto, halve

DOWN, UP = "down", "up"
# A number is a 3 × 3 convolution with that many outputs. UP adds the grid that the matching DOWN took.
PLAN: tuple[int | str, ...] = (16, DOWN, 16, DOWN, 32, DOWN, 32, 32, UP, 16, UP, 16, 1)
NO_FLOOR = -1e30


class Layer(NamedTuple):
    """The numbers of one convolution."""

    taps: Floats  # 3 × 3 × inputs × outputs
    bias: Floats


def tap_shapes() -> Iterator[tuple[int, int, int, int]]:
    """Yield the shape of each layer's taps."""
    inputs = CUES
    for step in PLAN:
        if isinstance(step, int):
            yield 3, 3, inputs, step
            inputs = step


def run_network(layers: Sequence[Layer], grid: Floats) -> Iterator[Floats]:
    """Yield the grid of cues, and the grid after each step of the plan."""
    skipped, remaining = [], list(layers)
    yield grid
    for step in PLAN:
        if step == DOWN:
            skipped.append(grid)
            grid = halve(grid)
        elif step == UP:
            grid = double_onto(grid, skipped.pop())
        else:
            taps, bias = remaining.pop(0)
            grid = convolve(grid, taps, bias, 0.0 if remaining else NO_FLOOR)
        yield grid


def log_odds(last_grid: Floats) -> Floats:
    """Return the network's answer, which has a cell for each 4 × 4 pixels of the shrunk picture."""
    return np.ascontiguousarray(last_grid[1:-1, 1:-1, 0])
