"""The array types of the whole package, and the limits on their size."""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from saliency_ros.errors import FrameError

Rgb: TypeAlias = NDArray[np.uint8]  # H x W x 3
Map: TypeAlias = NDArray[np.float32]  # H x W, finite, in [0, 1]
Mask: TypeAlias = NDArray[np.bool_]  # H x W
Floats: TypeAlias = NDArray[np.float32]
Shape: TypeAlias = tuple[int, int]  # height, width

_Scalar = TypeVar("_Scalar", bound=np.generic)

MAX_SIDE_PX = 16_384
MAX_PIXELS = 8192 * 8192


def check_frame_size(height: int, width: int) -> None:
    """Refuse an empty or oversized frame, before anything is allocated for it."""
    if height < 1 or width < 1:
        raise FrameError(f"the frame is empty ({width}x{height})")
    if max(height, width) > MAX_SIDE_PX or height * width > MAX_PIXELS:
        raise FrameError(
            f"the frame is {width}x{height}; the limit is {MAX_SIDE_PX} pixels a side and {MAX_PIXELS} in all"
        )


def read_only(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Return a contiguous, read-only view, so that Numba compiles one variant of a kernel for any input."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
