"""CIE Lab with the D50 white, unrounded, as MATLAB's colour profiles give it."""

import numpy as np

from saliency_ros.arrays import Floats, Rgb, read_only
from saliency_ros.imaging.srgb import linear_light
from saliency_ros.simd.kernel import kernel

# With Bradford's adaptation. Each row is then divided by its sum, which is the white.
_SRGB_TO_XYZ = np.array(
    [[0.4360747, 0.3850649, 0.1430804], [0.2225045, 0.7168786, 0.0606169], [0.0139322, 0.0971045, 0.7141733]]
)
_MATRIX = (_SRGB_TO_XYZ / _SRGB_TO_XYZ.sum(axis=1, keepdims=True)).astype(np.float32)
_LIGHT = linear_light().astype(np.float32)


def lab_d50(rgb: Rgb) -> Floats:
    """Return L, from 0 to 100, a and b as 3 x H x W."""
    xyz = np.empty((3, rgb.size // 3), np.float32)
    _to_xyz(read_only(rgb).reshape(-1), _LIGHT, _MATRIX, xyz)
    # Lab's function f is the cube root, continued towards black by its tangent at (6/29)³.
    knee = np.maximum(xyz, np.float32((6 / 29) ** 3))
    x, y, z = np.cbrt(knee) + (xyz - knee) * np.float32(841 / 108)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)]).reshape(3, *rgb.shape[:2])


@kernel
def _to_xyz(coded: Rgb, light: Floats, matrix: Floats, xyz: Floats) -> None:
    """Interleaved sRGB to X, Y and Z as shares of white's."""
    for i in range(xyz.shape[1]):
        red, green, blue = light[coded[3 * i]], light[coded[3 * i + 1]], light[coded[3 * i + 2]]
        for row in range(3):
            xyz[row, i] = matrix[row, 0] * red + matrix[row, 1] * green + matrix[row, 2] * blue
