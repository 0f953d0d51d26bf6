"""Linear maps of 8-bit pictures that act on each axis in turn, and round only once."""

import numpy as np

from saliency_ros.arrays import Floats, Rgb, read_only
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.resize.reduction import reduce_picture
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import Lanes


def resample(rgb: Rgb, step: Separable) -> Rgb:
    """Apply matrices from `picture_step`, with no negative weight, to each colour. Halves round up."""
    shape = step.vertical.outputs, step.horizontal.outputs
    planes = np.empty((3, *shape), np.float32)
    _reduce(read_only(rgb), step, planes)
    result = np.empty((*shape, 3), np.uint8)
    _interleave(planes.reshape(3, -1), result.reshape(-1))
    return result


@kernel
def to_byte(value: np.float32) -> np.uint8:
    """Round a value that is not negative, halves up, and limit it to 255."""
    return np.uint8(np.int32(min(value + np.float32(0.5), np.float32(255))))


@kernel_part
def _colours(red: Lanes, green: Lanes, blue: Lanes, _: float) -> tuple[Lanes, Lanes, Lanes]:
    return red, green, blue


@kernel
def _reduce(rgb: Rgb, step: Separable, out: Floats) -> None:
    reduce_picture(rgb, step, _colours, 0.0, out)


@kernel
def _interleave(planes: Floats, out: Rgb) -> None:
    for i in range(planes.shape[1]):
        for colour in range(3):
            out[3 * i + colour] = to_byte(planes[colour, i])
