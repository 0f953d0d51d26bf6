"""The layers of a small convolutional network.

They act on grids: arrays of shape (height + 2, width + 2, channels), whose border is zero so that no loop
needs a case for the edge. A grid is at least `REGISTERS` cells wide. Each layer fills and returns `out`.
"""

from saliency_ros.arrays import Floats
from saliency_ros.imaging.border import clear_border
from saliency_ros.imaging.kernel import kernel
from saliency_ros.imaging.lanes import LANES, REGISTERS, load, load_one, maximum, registers, store


@kernel
def convolve(grid: Floats, taps: Floats, bias: Floats, floor: float, out: Floats) -> Floats:
    """Return max(floor, bias + the correlation with `taps`), which are 3 × 3 × inputs × outputs."""
    height, width, inputs = grid.shape[0] - 2, grid.shape[1] - 2, grid.shape[2]
    clear_border(out)
    # The channels of three neighbours lie side by side, so each row of taps is one run.
    rows, runs = grid.reshape(height + 2, -1), taps.reshape(3, 3 * inputs, -1)
    for y in range(height):
        for block in range(0, width, REGISTERS):
            x = min(block, width - REGISTERS)
            for channel in range(0, len(bias), LANES):
                sums = registers()
                for dy in range(3):
                    for at in range(3 * inputs):
                        weights = load(runs, (dy, at, channel))
                        for cell in range(REGISTERS):
                            sums[cell] += weights * load_one(rows, (y + dy, (x + cell) * inputs + at))
                offset = load(bias, (channel,))
                for cell in range(REGISTERS):
                    store(out, (y + 1, x + cell + 1, channel), maximum(sums[cell] + offset, floor))
    return out


@kernel
def halve(grid: Floats, out: Floats) -> Floats:
    """Return the largest of each 2 × 2 cells."""
    clear_border(out)
    for y in range(1, out.shape[0] - 1):
        for x in range(1, out.shape[1] - 1):
            for at in range(0, out.shape[2], LANES):
                upper = maximum(load(grid, (2 * y - 1, 2 * x - 1, at)), load(grid, (2 * y - 1, 2 * x, at)))
                lower = maximum(load(grid, (2 * y, 2 * x - 1, at)), load(grid, (2 * y, 2 * x, at)))
                store(out, (y, x, at), maximum(upper, lower))
    return out


@kernel
def double_onto(coarse: Floats, fine: Floats, out: Floats) -> Floats:
    """Return `fine` plus `coarse`, each cell of which covers 2 × 2."""
    clear_border(out)
    for y in range(1, out.shape[0] - 1):
        for x in range(1, out.shape[1] - 1):
            for at in range(0, out.shape[2], LANES):
                store(
                    out, (y, x, at), load(fine, (y, x, at)) + load(coarse, ((y + 1) // 2, (x + 1) // 2, at))
                )
    return out
