"""The array types of the whole package, and the limits on their size."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from saliency_ros.errors import FrameError

Rgb: TypeAlias = NDArray[np.uint8]  # H x W x 3
Map: TypeAlias = NDArray[np.float32]  # H x W, finite, in [0, 1]
Mask: TypeAlias = NDArray[np.bool_]  # H x W
Floats: TypeAlias = NDArray[np.float32]
Boxes: TypeAlias = NDArray[np.float64]  # N x 4: x0, y0, x1, y1, with pixel edges at whole numbers
Shape: TypeAlias = tuple[int, int]  # height, width

_Scalar = TypeVar("_Scalar", bound=np.generic)

MAX_SIDE_PX = 16_384
MAX_PIXELS = 8192 * 8192
_ROUNDING = 1e-5  # by which stretching or resizing a map may leave [0, 1]


def check_frame_size(height: int, width: int) -> None:
    """Refuse an empty or oversized frame, before anything is allocated for it."""
    if height < 1 or width < 1:
        raise FrameError(f"the frame is empty ({width}x{height})")
    if max(height, width) > MAX_SIDE_PX or height * width > MAX_PIXELS:
        raise FrameError(
            f"the frame is {width}x{height}; the limit is {MAX_SIDE_PX} pixels a side and {MAX_PIXELS} in all"
        )


def checked_map(given: object) -> Map:
    """Return someone else's map as a new array of our type, or say what is wrong with it."""
    saliency = _numbers(given, "a map")
    if saliency.ndim != 2:
        raise FrameError(f"a map must be H x W, not of shape {saliency.shape}")
    check_frame_size(*saliency.shape)
    saliency = saliency.astype(np.float32, copy=False)
    lowest, highest = saliency.min(), saliency.max()
    if not -_ROUNDING <= lowest <= highest <= 1 + _ROUNDING:
        raise FrameError(f"its values run from {lowest:g} to {highest:g}, not within [0, 1]; scale them")
    inside = saliency if 0 <= lowest <= highest <= 1 else saliency.clip(0, 1)
    copy: Map = np.abs(inside, order="C")  # without -0.0, whose bits do not sort
    return copy


def checked_boxes(given: object) -> Boxes:
    """Return someone else's boxes as an array of our type, or say what is wrong with them."""
    boxes = _numbers(given, "boxes").astype(np.float64)
    if boxes.size and boxes.shape != (4,) and (boxes.ndim != 2 or boxes.shape[1] != 4):
        raise FrameError(f"boxes must be N x 4, as x0, y0, x1, y1, not of shape {boxes.shape}")
    boxes = boxes.reshape(-1, 4)
    if len(turned := np.flatnonzero((boxes[:, 2:] < boxes[:, :2]).any(axis=1))):
        raise FrameError(f"box {boxes[turned[0]].tolist()} ends before it begins; give x0, y0, x1, y1")
    return boxes


def checked_detections(
    boxes: object, scores: object, classes: object
) -> tuple[Boxes, NDArray[np.float64], NDArray[Any]]:
    """Return what someone's detector found as three arrays of one length, or say what is wrong with it."""
    corners, confidences = checked_boxes(boxes), _numbers(scores, "scores").astype(np.float64).reshape(-1)
    kinds = np.asarray(classes).reshape(-1)
    if not len(corners) == len(confidences) == len(kinds):
        raise FrameError(f"{len(corners)} boxes came with {len(confidences)} scores and {len(kinds)} classes")
    return corners, confidences, kinds


def _numbers(given: object, what: str) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except (ValueError, TypeError, RuntimeError) as error:  # the last from a tensor with gradients
        raise FrameError(f"{what} must be an array of numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise FrameError(f"{what} must be an array of numbers, not {' '.join(repr(given).split()):.60}")
    return array


def read_only(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Return a contiguous, read-only view, so that Numba compiles one variant of a kernel for any input."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
