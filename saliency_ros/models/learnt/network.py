"""A U-shaped network: from the cues of a picture to the log odds of a road user in each cell.

Its layers act on grids: arrays of shape (height + 2, width + 2, channels), whose border is zero so that no
loop checks its bounds. A grid is at least `TILE_ROWS` cells high and `REGISTERS` wide.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from saliency_ros.arrays import Floats
from saliency_ros.models.learnt.convolution import convolve
from saliency_ros.models.learnt.cues import CUES
from saliency_ros.models.learnt.layers import max_pool, upsample_and_add
from saliency_ros.simd.aligned import aligned_floats

# A plan lists the steps. A number is a 3 × 3 convolution with that many outputs, and DOWN is max pooling.
# UP doubles the size, and adds the input of the matching DOWN as a skip connection.
DOWN, UP = "down", "up"
Plan: TypeAlias = tuple[int | str, ...]
PLAN: Plan = (16, DOWN, 32, DOWN, 32, 48, DOWN, 48, 48, 48, UP, 32, UP, 16, 1)
NO_RELU = -1e30  # as the floor of `convolve`, where 0 is a ReLU


class Layer(NamedTuple):
    """The parameters of one convolution, or their gradients."""

    weights: Floats  # 3 × 3 × inputs × outputs
    bias: Floats


class Network(NamedTuple):
    """A plan, and a layer for each of its steps but DOWN and UP."""

    plan: Plan
    layers: tuple[Layer, ...]


def weight_shapes(plan: Plan) -> Iterator[tuple[int, int, int, int]]:
    """Yield the shape of each layer's weights."""
    inputs = CUES
    for step in plan:
        if isinstance(step, int):
            yield 3, 3, inputs, step
            inputs = step


def run_network(network: Network, cues: Floats) -> list[Floats]:
    """Return the grid of cues, and the grid after each step of the plan."""
    grids = [cues, *_allocate(network.plan, cues.shape)]
    skipped, remaining = [], list(network.layers)
    for step, grid, out in zip(network.plan, grids, grids[1:], strict=False):
        if step == DOWN:
            skipped.append(grid)
            max_pool(grid, out)
        elif step == UP:
            upsample_and_add(grid, skipped.pop(), out)
        else:
            weights, bias = remaining.pop(0)
            convolve(grid, weights, bias, 0.0 if remaining else NO_RELU, out)
    return grids


def log_odds(grids: Sequence[Floats]) -> Floats:
    """Return the network's answer, which has a cell for each 4 × 4 pixels of the shrunk picture."""
    return grids[-1][1:-1, 1:-1, 0].copy()


def _allocate(plan: Plan, cues_shape: tuple[int, ...]) -> list[Floats]:
    """Return an array for each step, all cut from one block.

    The C library keeps one large block for the next frame. Many small ones it hands back to the system,
    and mapping them again takes longer than the network does.
    """
    height, width, channels = cues_shape
    shapes = []
    for step in plan:
        if isinstance(step, int):
            channels = step
        else:
            height, width = (side // 2 + 1 if step == DOWN else 2 * side - 2 for side in (height, width))
        shapes.append((height, width, channels))
    ends = list(accumulate(map(math.prod, shapes)))
    block = aligned_floats(ends[-1])
    return [
        block[end - math.prod(shape) : end].reshape(shape) for end, shape in zip(ends, shapes, strict=True)
    ]
