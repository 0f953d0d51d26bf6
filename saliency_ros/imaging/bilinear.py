"""Bilinear resizing of maps, with pixel centres aligned and edges repeated."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Map, Shape, read_only
from saliency_ros.imaging.kernel import kernel, strict_kernel

_RUN_BLOCK = 16  # outputs that a vectorised loop writes without a scalar remainder


class _Taps(NamedTuple):
    """For each output along one axis, the input samples around it and the share of the second."""

    before: NDArray[np.uint32]
    after: NDArray[np.uint32]
    share: Floats


def resize_map(small: Map, shape: Shape) -> Map:
    """Return a new map of the given size, still within [0, 1]. Fastest when it is much enlarged."""
    run_starts, shares = _runs(small.shape[1], shape[1])
    lines = np.empty((2, len(shares)), np.float32)
    resized = np.empty(shape, np.float32)
    _resize(read_only(small), *_taps(len(small), shape[0]), run_starts, shares, lines, resized)
    return resized


@lru_cache(maxsize=32)
def _taps(length: int, new_length: int) -> _Taps:
    positions = np.clip((np.arange(new_length) + 0.5) * (length / new_length) - 0.5, 0, length - 1)
    before = positions.astype(np.uint32)
    after = np.minimum(before + 1, length - 1).astype(np.uint32)
    return _Taps(read_only(before), read_only(after), read_only((positions - before).astype(np.float32)))


@lru_cache(maxsize=32)
def _runs(length: int, new_length: int) -> tuple[NDArray[np.uint32], Floats]:
    """Return where the outputs that follow each input sample start, and all shares, padded by a block."""
    before, _, share = _taps(length, new_length)
    starts = np.searchsorted(before, np.arange(length + 1)).astype(np.uint32)
    return read_only(starts), read_only(np.pad(share, (0, _RUN_BLOCK)))


@kernel
def _resize(
    small: Map,
    above: NDArray[np.uint32],
    below: NDArray[np.uint32],
    down: Floats,
    run_starts: NDArray[np.uint32],
    across: Floats,
    lines: Floats,
    resized: Map,
) -> None:
    """Stretch each input row once, into the line of its parity, and blend the two lines in hand."""
    stretched = -1
    for y in range(len(resized)):
        for row in range(max(above[y], stretched + 1), below[y] + 1):
            _stretch(small[row], run_starts, across, lines[row % 2])
            stretched = row
        _blend(lines[above[y] % 2], lines[below[y] % 2], down[y], resized[y])


@strict_kernel
def _stretch(row: Floats, run_starts: NDArray[np.uint32], shares: Floats, line: Floats) -> None:
    """Fill the run of outputs between each two samples. What overshoots is overwritten by the next run."""
    for sample in range(len(row)):
        value = row[sample]
        rise = row[min(sample + 1, len(row) - 1)] - value
        start = np.int64(run_starts[sample])
        blocks = (run_starts[sample + 1] - start + _RUN_BLOCK - 1) // _RUN_BLOCK
        for offset in range(blocks * _RUN_BLOCK):
            x = np.uint64(start + offset)
            line[x] = value + shares[x] * rise


@strict_kernel
def _blend(upper: Floats, lower: Floats, share: np.float32, row: Floats) -> None:
    """In this form and order, rounding cannot carry a result out of [0, 1]."""
    for x in range(len(row)):
        row[x] = upper[x] + share * (lower[x] - upper[x])
