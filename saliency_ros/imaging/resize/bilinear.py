"""Bilinear resizing of maps, with pixel centres aligned and edges repeated."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Map, Shape, read_only
from saliency_ros.imaging.banded import centres
from saliency_ros.simd.kernel import kernel_part, strict_kernel
from saliency_ros.simd.lanes import LANES, Lanes, load, load_one, store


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
    positions = np.clip(centres(length, new_length), 0, length - 1)
    before = positions.astype(np.uint32)
    after = np.minimum(before + 1, length - 1).astype(np.uint32)
    return _Taps(read_only(before), read_only(after), read_only((positions - before).astype(np.float32)))


@lru_cache(maxsize=32)
def _runs(length: int, new_length: int) -> tuple[NDArray[np.uint32], Floats]:
    """Return the first output after each input sample, and the outputs' shares, padded by `LANES`."""
    before, _, share = _taps(length, new_length)
    starts = np.searchsorted(before, np.arange(length + 1)).astype(np.uint32)
    return read_only(starts), read_only(np.pad(share, (0, LANES)))


@strict_kernel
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
    """Widen each input row once, into `lines[row % 2]`, and blend those two lines into each output row."""
    stretched, last = -1, small.shape[1] - 1
    for y in range(len(resized)):
        for row in range(max(above[y], stretched + 1), below[y] + 1):
            # Fill the run of outputs between each two samples. The next run overwrites what overshoots.
            for sample in range(last + 1):
                left, right = load_one(small, (row, sample)), load_one(small, (row, min(sample + 1, last)))
                for x in range(run_starts[sample], run_starts[sample + 1], LANES):
                    store(lines, (row % 2, x), _between(left, right, load(across, (x,))))
            stretched = row
        upper, lower, share = above[y] % 2, below[y] % 2, down[y]
        for x in range(resized.shape[1]):
            resized[y, x] = _between(lines[upper, x], lines[lower, x], share)


@kernel_part
def _between(start: Lanes, end: Lanes, share: Lanes) -> Lanes:
    """In this form and order, rounding cannot carry a result out of [0, 1]."""
    return start + share * (end - start)
