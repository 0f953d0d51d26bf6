"""Memory in which no load or store of whole lanes straddles two cache lines."""

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.imaging.lanes import LANES, kernel_part


@kernel_part
def aligned_floats(count: int) -> Floats:
    """Return unset floats that start at a multiple of `LANES`. Python may call it too."""
    memory = np.empty(count + LANES, np.float32)
    start = -(np.intp(memory.ctypes.data) // 4) % LANES
    return memory[start : start + count]
