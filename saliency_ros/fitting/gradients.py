"""Back-propagation through the network."""

from collections.abc import Sequence

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.models.learnt.border import clear_border
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, filled, load, maximum, store
from saliency_ros.models.learnt.convolution import convolve, tap_gradient
from saliency_ros.models.learnt.network import DOWN, NO_FLOOR, UP, Layer, Network


def find_gradients(network: Network, grids: Sequence[Floats], answer_slope: Floats) -> list[Layer]:
    """Return the loss's gradient in each layer, given `run_network`'s grids and its slope in the log odds."""
    slope = np.zeros_like(grids[-1])
    slope[1:-1, 1:-1, 0] = answer_slope
    gradients: list[Layer] = []
    skipped = []
    for index, step in reversed(list(enumerate(network.plan))):
        before, after = grids[index], grids[index + 1]
        if step == UP:
            skipped.append(slope)
            slope = _gather(slope, np.empty_like(before))
        elif step == DOWN:
            slope = _scatter(slope, before, after, skipped.pop() if skipped else np.zeros_like(before))
        else:
            if gradients:
                _stop_at_floor(slope.reshape(-1), after.reshape(-1))
            taps = network.layers[-1 - len(gradients)].taps
            gradients.insert(0, Layer(tap_gradient(before, slope), _sum_cells(slope)))
            if index:
                mirrored = np.ascontiguousarray(taps[::-1, ::-1].swapaxes(2, 3))
                slope = convolve(
                    slope, mirrored, np.zeros(before.shape[2], np.float32), NO_FLOOR, np.empty_like(before)
                )
    return gradients


@kernel
def _stop_at_floor(slope: Floats, values: Floats) -> None:
    for at in range(len(slope)):
        slope[at] = slope[at] if values[at] > 0 else np.float32(0)


@kernel
def _sum_cells(slope: Floats) -> Floats:
    cells, sums = slope.reshape(-1, slope.shape[2]), np.empty(slope.shape[2], np.float32)
    for channel in range(0, len(sums), LANES):
        total = filled(0)
        for cell in range(len(cells)):
            total += load(cells, (cell, channel))
        store(sums, (channel,), total)
    return sums


@kernel
def _gather(slope: Floats, out: Floats) -> Floats:
    """Undo `double_onto`: a coarse cell gets the sum of the four that it covered."""
    out = clear_border(out)
    for y in range(1, out.shape[0] - 1):
        for x in range(1, out.shape[1] - 1):
            for at in range(0, out.shape[2], LANES):
                upper = load(slope, (2 * y - 1, 2 * x - 1, at)) + load(slope, (2 * y - 1, 2 * x, at))
                lower = load(slope, (2 * y, 2 * x - 1, at)) + load(slope, (2 * y, 2 * x, at))
                store(out, (y, x, at), upper + lower)
    return out


@kernel
def _scatter(slope: Floats, fine: Floats, coarse: Floats, out: Floats) -> Floats:
    """Undo `halve`: add each slope to `out` at the cell that was largest."""
    for y in range(1, out.shape[0] - 1):
        for x in range(1, out.shape[1] - 1):
            row, column = (y + 1) // 2, (x + 1) // 2
            for at in range(0, out.shape[2], LANES):
                # 1 where the two are equal, else 0: lanes have no comparison.
                chosen = maximum((load(fine, (y, x, at)) - load(coarse, (row, column, at))) * 1e30 + 1, 0)
                store(out, (y, x, at), load(out, (y, x, at)) + chosen * load(slope, (row, column, at)))
    return out
