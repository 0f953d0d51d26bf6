"""Back-propagation through the network."""

from collections.abc import Sequence

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.imaging.border import clear_border
from saliency_ros.imaging.kernel import kernel
from saliency_ros.imaging.lanes import LANES, REGISTERS, load, load_one, maximum, registers, store
from saliency_ros.models.learnt.layers import convolve
from saliency_ros.models.learnt.network import DOWN, NO_FLOOR, PLAN, UP, Layer


def find_gradients(layers: Sequence[Layer], grids: Sequence[Floats], answer_slope: Floats) -> list[Layer]:
    """Return the loss's gradient in each layer, given `run_network`'s grids and its slope in the log odds."""
    slope = np.zeros_like(grids[-1])
    slope[1:-1, 1:-1, 0] = answer_slope
    gradients: list[Layer] = []
    skipped = []
    for index, step in reversed(list(enumerate(PLAN))):
        before, after = grids[index], grids[index + 1]
        if step == UP:
            skipped.append(slope)
            slope = _gather(slope, np.empty_like(before))
        elif step == DOWN:
            slope = _scatter(slope, before, after, skipped.pop() if skipped else np.zeros_like(before))
        else:
            if gradients:
                _stop_at_floor(slope.reshape(-1), after.reshape(-1))
            gradients.insert(0, Layer(*_correlate(before, slope)))
            if index:
                mirrored = np.ascontiguousarray(layers[-len(gradients)].taps[::-1, ::-1].swapaxes(2, 3))
                slope = convolve(
                    slope, mirrored, np.zeros(before.shape[2], np.float32), NO_FLOOR, np.empty_like(before)
                )
    return gradients


@kernel
def _stop_at_floor(slope: Floats, values: Floats) -> None:
    for at in range(len(slope)):
        slope[at] = slope[at] if values[at] > 0 else np.float32(0)


@kernel
def _correlate(grid: Floats, slope: Floats) -> tuple[Floats, Floats]:
    """Sum input × slope over the cells for each tap, and the slope alone for the bias."""
    height, width, inputs, outputs = grid.shape[0] - 2, grid.shape[1] - 2, grid.shape[2], slope.shape[2]
    rows = grid.reshape(height + 2, -1)
    runs, bias = np.zeros((3, 3 * inputs, outputs), np.float32), np.zeros(outputs, np.float32)
    for y in range(height):
        for channel in range(0, outputs, LANES):
            total = load(bias, (channel,))
            for x in range(width):
                total += load(slope, (y + 1, x + 1, channel))
            store(bias, (channel,), total)
            for dy in range(3):
                for first in range(0, 3 * inputs, REGISTERS):
                    sums = registers()
                    for x in range(width):
                        slopes = load(slope, (y + 1, x + 1, channel))
                        for at in range(REGISTERS):
                            sums[at] += slopes * load_one(rows, (y + dy, x * inputs + first + at))
                    for at in range(REGISTERS):
                        store(
                            runs, (dy, first + at, channel), load(runs, (dy, first + at, channel)) + sums[at]
                        )
    return runs.reshape(3, 3, inputs, outputs), bias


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
