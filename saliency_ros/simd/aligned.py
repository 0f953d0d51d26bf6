"""Memory in which no load or store of whole lanes straddles two cache lines."""

import numpy as np
from numpy.typing import NDArray

from saliency_ros.simd.kernel import kernel_part
from saliency_ros.simd.lanes import LANES


@kernel_part
def aligned_floats(count: int) -> NDArray[np.float32]:
    """Return uninitialised floats whose address is a multiple of a vector's size. Python may call it too."""
    memory = np.empty(count + LANES, np.float32)
    start = -(np.intp(memory.ctypes.data) // 4) % LANES
    return memory[start : start + count]
