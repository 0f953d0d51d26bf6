"""Hotelling's statistic: the squared length of each sample once the features are whitened."""

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.imaging.banded import Doubles
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, filled, load, load_one, store

_LEAST_SHARE = 1e-10  # of the largest variance: a feature with less of its own is left out


def add_hotelling(features: Floats, total: Floats) -> None:
    """Add (e − m)ᵀ C⁻¹ (e − m) to `total` for each column e of `features`, which is centred in place.

    m and C are the columns' mean and covariance. A feature that the earlier ones explain is left out.
    """
    covariance = np.empty((len(features), len(features)))
    whitening = np.zeros_like(covariance)
    _centre(features)
    _covariance(features, covariance)
    _orthonormalise(covariance, whitening)
    _add_squared_lengths(whitening.astype(np.float32), features, total)


@kernel
def _centre(features: Floats) -> None:
    count = features.shape[1]
    for j in range(len(features)):
        total = 0.0
        for i in range(count):
            total += features[j, i]
        mean = np.float32(total / count)
        for i in range(count):
            features[j, i] -= mean


@kernel
def _covariance(centred: Floats, covariance: Doubles) -> None:
    count = centred.shape[1]
    for j in range(len(centred)):
        for k in range(j + 1):
            total = 0.0
            for i in range(count):
                total += np.float64(centred[j, i]) * np.float64(centred[k, i])
            covariance[j, k] = covariance[k, j] = total / count


@kernel
def _orthonormalise(covariance: Doubles, whitening: Doubles) -> None:
    """Fill a zeroed W, by Gram–Schmidt, with the lower triangle for which W·C·Wᵀ is the identity."""
    largest = 0.0
    for j in range(len(covariance)):
        largest = max(largest, covariance[j, j])
    for j in range(len(covariance)):
        whitening[j, j] = 1
        unexplained = covariance[j, j]
        for k in range(j):
            overlap = 0.0
            for i in range(k + 1):
                overlap += whitening[k, i] * covariance[i, j]
            for i in range(k + 1):
                whitening[j, i] -= overlap * whitening[k, i]
            unexplained -= overlap * overlap
        gain = 1 / np.sqrt(unexplained) if unexplained > _LEAST_SHARE * largest else 0.0
        for i in range(j + 1):
            whitening[j, i] *= gain


@kernel
def _add_squared_lengths(whitening: Floats, centred: Floats, total: Floats) -> None:
    for i in range(0, len(total), LANES):
        length = load(total, (i,))
        for j in range(len(centred)):
            component = filled(0)
            for k in range(j + 1):
                component += load_one(whitening, (j, k)) * load(centred, (k, i))
            length += component * component
        store(total, (i,), length)
