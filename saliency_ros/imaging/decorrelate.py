"""The principal components of a picture's colours, as 8-bit channels."""

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, read_only
from saliency_ros.simd.kernel import kernel

# Far below the variance that one odd pixel gives, and far above the eigenvalues' rounding errors.
_LEAST_VARIANCE = 1e-9


def principal_channels(planes: NDArray[np.uint8]) -> list[NDArray[np.uint8]]:
    """Project 3 x H x W colours on each axis along which they vary, and stretch each result to 0..255.

    The axes come by falling variance. The first two point where their largest component is positive,
    and the third is their cross product.
    """
    colours = read_only(planes).reshape(3, -1)
    covariance = np.empty((3, 3))
    _covariance(colours, covariance)
    _, variances, axes = cv2.eigen(covariance)
    projection = np.empty(planes.shape[1:], np.float32)
    channels = []
    for variance, axis in zip(variances[:, 0], _oriented(np.asarray(axes, np.float64)), strict=True):
        if variance > _LEAST_VARIANCE:
            _project(colours, axis, projection.reshape(-1))
            channels.append(stretch_to_bytes(projection))
    return channels


def stretch_to_bytes(values: Floats) -> NDArray[np.uint8]:
    """Map the minimum to 0 and the maximum to 255, rounding halves to even. A constant becomes 0."""
    stretched = np.empty(values.shape, np.uint8)
    cv2.normalize(values, stretched, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    return stretched


def _oriented(axes: NDArray[np.float64]) -> Floats:
    """Fix the signs of unit eigenvectors, given as rows."""
    signs = [max(axis, key=abs) for axis in axes[:2].tolist()]
    # A determinant of +1 makes the third the cross product of the others.
    signs.append(signs[0] * signs[1] * cv2.determinant(axes))
    oriented: Floats = (axes * np.sign(signs)[:, None]).astype(np.float32)
    return oriented


@kernel
def _covariance(colours: NDArray[np.uint8], covariance: NDArray[np.float64]) -> None:
    """C[j, k] = (n Σab − Σa Σb) / n², with an exact numerator for up to 10⁷ pixels."""
    count = colours.shape[1]
    for j in range(3):
        for k in range(j + 1):
            a, b = colours[j], colours[k]
            sum_a = sum_b = sum_ab = 0
            for i in range(count):
                sum_a += a[i]
                sum_b += b[i]
                sum_ab += a[i] * b[i]
            covariance[j, k] = covariance[k, j] = (count * sum_ab - sum_a * sum_b) / (count * count)


@kernel
def _project(colours: NDArray[np.uint8], axis: Floats, projection: Floats) -> None:
    a, b, c = axis[0], axis[1], axis[2]
    for i in range(len(projection)):
        projection[i] = a * colours[0, i] + b * colours[1, i] + c * colours[2, i]
