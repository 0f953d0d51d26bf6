"""The layers that change a grid's size. Each fills and returns `out`."""

from saliency_ros.arrays import Floats
from saliency_ros.models.learnt.border import clear_border
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, load, maximum, store


@kernel
def max_pool(grid: Floats, out: Floats) -> Floats:
    """Take the largest of each 2 × 2 cells."""
    clear_border(out)
    for y in range(1, out.shape[0] - 1):
        for x in range(1, out.shape[1] - 1):
            for at in range(0, out.shape[2], LANES):
                upper = maximum(load(grid, (2 * y - 1, 2 * x - 1, at)), load(grid, (2 * y - 1, 2 * x, at)))
                lower = maximum(load(grid, (2 * y, 2 * x - 1, at)), load(grid, (2 * y, 2 * x, at)))
                store(out, (y, x, at), maximum(upper, lower))
    return out


@kernel
def upsample_and_add(coarse: Floats, fine: Floats, out: Floats) -> Floats:
    """Return `fine` plus `coarse`, each cell of which covers 2 × 2."""
    clear_border(out)
    for y in range(1, out.shape[0] - 1):
        for x in range(1, out.shape[1] - 1):
            for at in range(0, out.shape[2], LANES):
                store(
                    out, (y, x, at), load(fine, (y, x, at)) + load(coarse, ((y + 1) // 2, (x + 1) // 2, at))
                )
    return out
