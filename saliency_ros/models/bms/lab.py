"""8-bit CIE Lab, equal to OpenCV's for every colour, but faster and in separate planes."""

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb, read_only
from saliency_ros.imaging.srgb import linear_light
from saliency_ros.simd.kernel import kernel

# OpenCV's fixed point: the value of 1 for linear light, for the matrix, and for Lab's function f.
_LIGHT_ONE = 255 * 8
_MATRIX_BITS = 12
_F_BITS = 15

_SRGB_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
_D65_WHITE = np.array([[0.950456], [1.0], [1.088754]])
_L_SCALE = round(116 * 2.55)
_L_OFFSET = round(16 * 2.55 * 2**_F_BITS)


def _f_table() -> NDArray[np.uint16]:
    """The cube root, with a straight piece near black."""
    ratio = np.arange(_LIGHT_ONE + 1) / _LIGHT_ONE
    f = np.where(ratio < (6 / 29) ** 3, ratio * 841 / 108 + 4 / 29, np.cbrt(ratio))
    # Two entries are ties in single precision, which OpenCV uses.
    return read_only(np.rint(f.astype(np.float32) * 2**_F_BITS).astype(np.uint16))


_LIGHT, _F = read_only(np.rint(linear_light() * _LIGHT_ONE).astype(np.uint16)), _f_table()
_MATRIX = np.rint(_SRGB_TO_XYZ / _D65_WHITE * 2**_MATRIX_BITS).astype(np.uint16)  # each row sums to 1


def lab_planes(rgb: Rgb, *, swap_red_blue: bool = False) -> NDArray[np.uint8]:
    """Return L · 255/100, a + 128 and b + 128 as 3 x H x W, optionally reading the picture as BGR."""
    planes = np.empty((3, *rgb.shape[:2]), np.uint8)
    values = np.empty(rgb.size, np.uint16)
    xyz = np.empty((3, rgb.size // 3), np.uint16)
    _look_up(_LIGHT, read_only(rgb).reshape(-1), values)
    _to_xyz(values, _MATRIX[:, ::-1].copy() if swap_red_blue else _MATRIX, xyz[0], xyz[1], xyz[2])
    _look_up(_F, xyz.reshape(-1), values)
    _to_lab(values.reshape(3, -1), *planes.reshape(3, -1))
    return planes


@kernel
def _look_up(
    table: NDArray[np.uint16], keys: NDArray[np.uint8] | NDArray[np.uint16], values: NDArray[np.uint16]
) -> None:
    """Look-ups do not vectorise, so they are kept apart from the arithmetic, which does."""
    for i in range(len(values)):
        values[i] = table[keys[i]]


@kernel
def _to_xyz(
    light: NDArray[np.uint16],
    matrix: NDArray[np.uint16],
    x: NDArray[np.uint16],
    y: NDArray[np.uint16],
    z: NDArray[np.uint16],
) -> None:
    """Interleaved linear light to X, Y and Z as shares of white's."""
    half = 1 << (_MATRIX_BITS - 1)
    for i in range(len(x)):
        r, g, b = light[3 * i], light[3 * i + 1], light[3 * i + 2]
        x[i] = np.uint32(matrix[0, 0] * r + matrix[0, 1] * g + matrix[0, 2] * b + half) >> _MATRIX_BITS
        y[i] = np.uint32(matrix[1, 0] * r + matrix[1, 1] * g + matrix[1, 2] * b + half) >> _MATRIX_BITS
        z[i] = np.uint32(matrix[2, 0] * r + matrix[2, 1] * g + matrix[2, 2] * b + half) >> _MATRIX_BITS


@kernel
def _to_lab(
    f: NDArray[np.uint16], lightness: NDArray[np.uint8], a: NDArray[np.uint8], b: NDArray[np.uint8]
) -> None:
    """L = 116 f(Y) − 16, a = 500 (f(X) − f(Y)), b = 200 (f(Y) − f(Z))."""
    half, neutral = 1 << (_F_BITS - 1), 128 << _F_BITS
    for i in range(len(lightness)):
        x, y, z = np.int32(f[0, i]), np.int32(f[1, i]), np.int32(f[2, i])
        lightness[i] = np.int32(_L_SCALE * y - _L_OFFSET + half) >> _F_BITS
        a[i] = np.int32(500 * (x - y) + neutral + half) >> _F_BITS
        b[i] = np.int32(200 * (y - z) + neutral + half) >> _F_BITS
