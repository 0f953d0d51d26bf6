"""Bilinear resizing of 8-bit pictures, in the fixed-point arithmetic of OpenCV's two linear modes."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Rgb, Shape, read_only
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.prefetch import prefetch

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
    packed = read_only(
        rgb if rgb.size > 3 else rgb.repeat(2, axis=1)
    )  # the kernel reads four bytes at a time
    _sample_grey(
        np.ndarray(packed.size - 3, "<u4", packed, strides=(1,)),
        3 * packed.shape[1],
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
def _pixel_at(words: NDArray[np.uint32], offset: int) -> np.uint32:
    """Return a pixel in the low three bytes. The last is shifted out of the word that ends the picture."""
    start = min(offset, len(words) - 1)
    return np.uint32(words[np.uint64(start)] >> 8 * (offset - start))


@kernel
def _grey(pixel: np.uint32) -> np.uint32:
    """0.299 R + 0.587 G + 0.114 B, in 15-bit fixed point."""
    red, green, blue = pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255
    return np.uint32(np.uint32(9798 * red + 19235 * green + 3735 * blue + 16384) >> 15)


@kernel
def _sample_grey(
    words: NDArray[np.uint32],
    pitch: int,
    above: NDArray[np.uint32],
    below: NDArray[np.uint32],
    down: NDArray[np.int16],
    left: NDArray[np.uint32],
    right: NDArray[np.uint32],
    across: NDArray[np.int16],
    grey: Floats,
) -> None:
    """Interpolate with weights in 256ths along each axis, and round once.

    `words[i]` is bytes i to i + 3 of the picture. Fetching the pixels first lets the arithmetic vectorise.
    """
    corners = np.empty((4, len(left)), np.uint32)
    address = np.intp(words.ctypes.data)
    for y in range(len(above)):
        upper, lower = above[y] * pitch, below[y] * pitch
        # A new frame is in no cache, and the processor cannot guess which rows come next.
        ahead = min(y + 2, len(above) - 1)
        next_upper, next_lower = address + above[ahead] * pitch, address + below[ahead] * pitch
        for x in range(len(left)):
            before, after = 3 * left[x], 3 * right[x]
            prefetch(next_upper + before)
            prefetch(next_lower + before)
            corners[0, x], corners[1, x] = _pixel_at(words, upper + before), _pixel_at(words, upper + after)
            corners[2, x], corners[3, x] = _pixel_at(words, lower + before), _pixel_at(words, lower + after)
        share = down[y]
        for x in range(len(left)):
            stay = _EXACT_ONE - across[x]
            top = stay * _grey(corners[0, x]) + across[x] * _grey(corners[1, x])
            bottom = stay * _grey(corners[2, x]) + across[x] * _grey(corners[3, x])
            grey[y, x] = np.int32((_EXACT_ONE - share) * top + share * bottom + 32768) >> 16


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
