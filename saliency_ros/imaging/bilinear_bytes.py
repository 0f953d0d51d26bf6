"""Bilinear resizing of 8-bit pictures, in the fixed-point arithmetic of OpenCV's two linear modes."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Rgb, Shape, read_only
from saliency_ros.imaging.kernel import kernel
from saliency_ros.imaging.prefetch import prefetch

_EXACT_ONE = 256  # the weights' unit in the bit-exact mode
_LINEAR_ONE = 2048  # and in the ordinary one


class _Taps(NamedTuple):
    """For each output along one axis, the input samples around it and the weight of the second."""

    before: NDArray[np.uint32]
    after: NDArray[np.uint32]
    weight: NDArray[np.int16]


def sample_grey(rgb: Rgb, shape: Shape) -> Floats:
    """Return the 8-bit grey picture resized as by `INTER_LINEAR_EXACT`, without any smoothing.

    Only the four pixels around each output are read, so the cost hardly depends on the frame's size.
    """
    grey = np.empty(shape, np.float32)
    _sample_grey(
        read_only(rgb).reshape(len(rgb), -1),
        *_taps(rgb.shape[0], shape[0], _EXACT_ONE, np.float64),
        *_taps(rgb.shape[1], shape[1], _EXACT_ONE, np.float64),
        grey,
    )
    return grey


def resize_bytes(small: NDArray[np.uint8], shape: Shape) -> NDArray[np.uint8]:
    """Resize a grey picture as `INTER_LINEAR` does. Columns are blended as rows of the transpose."""
    columns = np.empty((shape[1], len(small)), np.int16)
    across = _taps(small.shape[1], shape[1], _LINEAR_ONE, np.float32)
    _first_pass(np.asarray(cv2.transpose(small), np.uint8), *across, columns)
    resized = np.empty(shape, np.uint8)
    down = _taps(len(small), shape[0], _LINEAR_ONE, np.float32)
    _second_pass(np.asarray(cv2.transpose(columns), np.int16), *down, resized)
    return resized


@lru_cache(maxsize=64)
def _taps(length: int, new_length: int, one: int, precision: type[np.float32 | np.float64]) -> _Taps:
    positions = ((np.arange(new_length) + 0.5) * (length / new_length) - 0.5).astype(precision)
    before = np.floor(positions)
    return _Taps(
        read_only(np.clip(before, 0, length - 1).astype(np.uint32)),
        read_only(np.clip(before + 1, 0, length - 1).astype(np.uint32)),
        read_only(np.rint(one * (positions - before)).astype(np.int16)),
    )


@kernel
def _grey_at(row: NDArray[np.uint8], x: int) -> int:
    """0.299 R + 0.587 G + 0.114 B, in 15-bit fixed point."""
    return int(9798 * row[3 * x] + 19235 * row[3 * x + 1] + 3735 * row[3 * x + 2] + 16384) >> 15


@kernel
def _sample_grey(
    rows: NDArray[np.uint8],
    above: NDArray[np.uint32],
    below: NDArray[np.uint32],
    down: NDArray[np.int16],
    left: NDArray[np.uint32],
    right: NDArray[np.uint32],
    across: NDArray[np.int16],
    grey: Floats,
) -> None:
    """Interpolate with weights in 256ths along each axis, and round once."""
    for y in range(len(above)):
        upper, lower = rows[above[y]], rows[below[y]]
        # A new frame is in no cache, and the processor cannot guess which rows come next.
        ahead = min(y + 2, len(above) - 1)
        next_upper, next_lower = rows[above[ahead]].ctypes.data, rows[below[ahead]].ctypes.data
        for x in range(len(left)):
            prefetch(next_upper + 3 * left[x])
            prefetch(next_lower + 3 * left[x])
            stay = _EXACT_ONE - across[x]
            top = stay * _grey_at(upper, left[x]) + across[x] * _grey_at(upper, right[x])
            bottom = stay * _grey_at(lower, left[x]) + across[x] * _grey_at(lower, right[x])
            grey[y, x] = ((_EXACT_ONE - down[y]) * top + down[y] * bottom + 32768) >> 16


@kernel
def _first_pass(
    rows: NDArray[np.uint8],
    before: NDArray[np.uint32],
    after: NDArray[np.uint32],
    weight: NDArray[np.int16],
    blended: NDArray[np.int16],
) -> None:
    """Blend rows, keeping seven bits after the point."""
    for y in range(len(blended)):
        p, q, a, b = before[y], after[y], np.int16(_LINEAR_ONE - weight[y]), weight[y]
        for x in range(blended.shape[1]):
            blended[y, x] = np.int32(a * rows[p, x] + b * rows[q, x]) >> 4


@kernel
def _second_pass(
    rows: NDArray[np.int16],
    before: NDArray[np.uint32],
    after: NDArray[np.uint32],
    weight: NDArray[np.int16],
    blended: NDArray[np.uint8],
) -> None:
    """Blend rows, cutting each term to two bits after the point before the sum is rounded."""
    for y in range(len(blended)):
        p, q, a, b = before[y], after[y], np.int16(_LINEAR_ONE - weight[y]), weight[y]
        for x in range(blended.shape[1]):
            quarters = (np.int32(a * rows[p, x]) >> 16) + (np.int32(b * rows[q, x]) >> 16)
            blended[y, x] = np.int16(quarters + 2) >> 2
