"""Linear maps of 8-bit pictures that act on each axis in turn, and round only once."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, read_only
from saliency_ros.imaging.kernel import kernel

_GROUP = 4  # taps added in one pass over a row
_BAND_VALUES = 1 << 17  # a band's intermediate values should stay in the second-level cache
_VECTOR = 16


class Mix(NamedTuple):
    """Along one axis, output i is Σ weights[i, tap] · input[sources[i, tap]]. Made by `make_mix`."""

    sources: NDArray[np.uint32]
    weights: Floats


def make_mix(sources: NDArray[np.int64], weights: NDArray[np.float64]) -> Mix:
    """Pad tables of outputs x taps to whole groups. No weight may be negative, and no source out of range."""
    padding = ((0, 0), (0, -sources.shape[1] % _GROUP))
    return Mix(
        read_only(np.pad(sources, padding, mode="edge").astype(np.uint32)),
        read_only(np.pad(weights, padding).astype(np.float32)),
    )


def mix_bytes(picture: NDArray[np.uint8], down: Mix, across: Mix) -> NDArray[np.uint8]:
    """Mix the rows and the columns of an H x W or H x W x C picture. Round halves up, and limit to 255.

    Only mixing whole rows vectorises, so the columns are mixed as the rows of the transpose.
    """
    height, width = len(down.sources), len(across.sources)
    rows = read_only(picture).reshape(len(picture), -1)
    result = np.empty((height, width, *picture.shape[2:]), np.uint8)
    band_height = max(1, _BAND_VALUES // rows.shape[1] // _VECTOR) * _VECTOR
    for top in range(0, height, band_height):
        band = slice(top, top + band_height)
        mixed_rows = _mixed(rows, down.sources[band], down.weights[band])
        columns = np.asarray(cv2.transpose(mixed_rows), np.float32).reshape(picture.shape[1], -1)
        means = _mixed(columns, *across).reshape(-1, len(mixed_rows))
        rounded = np.empty(means.shape, np.uint8)
        _round(means.reshape(-1), rounded.reshape(-1))
        cv2.transpose(rounded, result[band].reshape(len(mixed_rows), -1))
    return result


def _mixed(rows: NDArray[np.uint8] | Floats, sources: NDArray[np.uint32], weights: Floats) -> Floats:
    mixed = np.empty((len(sources), rows.shape[1]), np.float32)
    _mix_rows(rows, sources, weights, mixed)
    return mixed


@kernel
def _mix_rows(
    rows: NDArray[np.uint8] | Floats, sources: NDArray[np.uint32], weights: Floats, mixed: Floats
) -> None:
    for y in range(len(mixed)):
        for tap in range(0, weights.shape[1], _GROUP):
            a, b, c, d = weights[y, tap], weights[y, tap + 1], weights[y, tap + 2], weights[y, tap + 3]
            if tap > 0 and a + b + c + d == 0:
                continue
            p, q, r, s = sources[y, tap], sources[y, tap + 1], sources[y, tap + 2], sources[y, tap + 3]
            for x in range(mixed.shape[1]):
                group = a * rows[p, x] + b * rows[q, x] + c * rows[r, x] + d * rows[s, x]
                mixed[y, x] = mixed[y, x] + group if tap > 0 else group


@kernel
def _round(values: Floats, rounded: NDArray[np.uint8]) -> None:
    for i in range(len(values)):
        rounded[i] = np.int32(min(values[i] + np.float32(0.5), np.float32(255)))
