"""The border of zeros that spares a 3 x 3 convolution all checks of its bounds."""

from saliency_ros.arrays import Floats
from saliency_ros.simd.kernel import kernel


@kernel
def clear_border(grid: Floats) -> Floats:
    """Set the outermost rows and columns to 0, and leave the other cells as they are."""
    grid[0], grid[-1], grid[:, 0], grid[:, -1] = 0, 0, 0, 0
    return grid
