"""The exact Euclidean distance to the nearest marked pixel, for small maps with few marks."""

import numpy as np

from saliency_ros.arrays import Floats, Mask
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, filled, load, load_one, minimum, registers, store

_FAR = np.float32(1e9)


def distance_to(foci: Mask) -> Floats:
    """Return each pixel's distance to the nearest focus, of which there must be one.

    The cost is the number of pixels times that of the columns with a focus.
    """
    columns = np.flatnonzero(foci.any(axis=0))
    vertical = np.where(foci.take(columns, axis=1), np.float32(0), _FAR)
    _spread_along_columns(vertical)
    squares = np.empty(foci.shape, np.float32)
    ramp = np.arange(foci.shape[1], dtype=np.float32)
    _spread_along_rows(np.square(vertical), ramp[columns], ramp, squares)
    return np.sqrt(squares, out=squares)


@kernel
def _spread_along_columns(distance: Floats) -> None:
    """A pixel is at most one step further than the one above it, or the one below."""
    last = len(distance) - 1
    for y in range(last):
        for x in range(0, distance.shape[1], LANES):
            store(distance, (y + 1, x), minimum(load(distance, (y + 1, x)), load(distance, (y, x)) + 1))
    for y in range(last, 0, -1):
        for x in range(0, distance.shape[1], LANES):
            store(distance, (y - 1, x), minimum(load(distance, (y - 1, x)), load(distance, (y, x)) + 1))


@kernel
def _spread_along_rows(vertical: Floats, columns: Floats, ramp: Floats, squares: Floats) -> None:
    """squares[y, x] is the least of vertical[y, c] + (x − columns[c])² over all c."""
    last = len(squares) - 1
    for top in range(0, len(squares), REGISTERS):
        for x in range(0, squares.shape[1], LANES):
            least, here = registers(), load(ramp, (x,))
            for i in range(REGISTERS):
                least[i] = filled(_FAR)
            for c in range(len(columns)):
                across = here - load_one(columns, (c,))
                for i in range(REGISTERS):
                    least[i] = minimum(
                        least[i], across * across + load_one(vertical, (min(top + i, last), c))
                    )
            for i in range(REGISTERS):
                store(squares, (min(top + i, last), x), least[i])
