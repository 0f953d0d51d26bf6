"""The responses of square patches to the slowest cosines, in luminance and two opponent colours."""

from collections.abc import Iterator

import numpy as np

from saliency_ros.arrays import Floats, Rgb, read_only
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import LANES, Lanes, filled, load, load_one, store

# For each plane and each horizontal frequency u, the number of vertical frequencies v, counted from 0.
_FREQUENCIES = (
    (5, 5, 4, 4, 2),  # R + G + B: u² + v² ≤ 18
    (2, 1),  # R − B
    (1,),  # 2G − R − B
)


def cosines(side: int) -> Floats:
    """Return the taps cos(π u (i + ½) / side) / side, with a row for each frequency u."""
    phases = np.outer(np.arange(len(_FREQUENCIES[0])), np.arange(side) + 0.5) * np.pi / side
    return (np.cos(phases) / side).astype(np.float32)


def cosine_responses(rgb: Rgb, taps: Floats) -> Iterator[Floats]:
    """Yield the 24 responses of all patches that lie wholly inside the picture, flattened row by row.

    Each overwrites the one before, so that the work stays in the processor's cache.
    """
    height, width, _ = rgb.shape
    margin = taps.shape[1] - 1
    planes = np.empty((3, height, width), np.float32)
    _opponent_planes(read_only(rgb).reshape(-1), planes.reshape(3, -1))
    rows = np.empty((height, width - margin), np.float32)
    response = np.empty((height - margin) * (width - margin), np.float32)
    for plane, counts in zip(planes, _FREQUENCIES, strict=True):
        for u, count in enumerate(counts):
            _filter_rows(plane, taps, u, rows)
            for v in range(count):
                _filter_columns(rows, taps, v, response)
                yield response


@kernel
def _opponent_planes(pixels: Rgb, planes: Floats) -> None:
    for i in range(planes.shape[1]):
        red, green, blue = np.int32(pixels[3 * i]), np.int32(pixels[3 * i + 1]), np.int32(pixels[3 * i + 2])
        planes[0, i] = np.int32(red + green + blue)
        planes[1, i] = np.int32(red - blue)
        planes[2, i] = np.int32(2 * green - red - blue)


@kernel
def _filter_rows(plane: Floats, taps: Floats, u: int, rows: Floats) -> None:
    samples = plane.reshape(-1)
    for y in range(len(rows)):
        for x in range(0, rows.shape[1], LANES):
            store(rows, (y, x), _dot(taps, u, samples, y * plane.shape[1] + x, 1))


@kernel
def _filter_columns(rows: Floats, taps: Floats, v: int, response: Floats) -> None:
    samples = rows.reshape(-1)
    for i in range(0, len(response), LANES):
        store(response, (i,), _dot(taps, v, samples, i, rows.shape[1]))


@kernel_part
def _dot(taps: Floats, frequency: int, samples: Floats, first: int, stride: int) -> Lanes:
    """Return Σ taps[frequency, t] · samples[first + t · stride], for a vector of consecutive firsts."""
    total = filled(0)
    for tap in range(taps.shape[1]):
        total += load_one(taps, (frequency, tap)) * load(samples, (first + tap * stride,))
    return total
