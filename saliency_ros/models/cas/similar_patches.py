"""For each patch of a picture, the most similar patches in it and in its reductions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats
from saliency_ros.imaging.banded import Band, mirrored, selection
from saliency_ros.imaging.blocks import Separable
from saliency_ros.models.cas.window_search import WindowSearch
from saliency_ros.simd.kernel import kernel

_HEADROOM = 2.5  # values stay in range through four cubic passes, each of which overshoots by up to 25 %


class Neighbours(NamedTuple):
    """Distances from each patch to its neighbours, as rows x columns x neighbours."""

    colour: Floats  # in an arbitrary unit
    position: Floats  # between the centres, each as a share of its own picture's longer side


class SimilarPatches:
    """Searches the patches centred on every `step`-th row and column of some views of a colour picture.

    A view is a resizing, given by its vertical and horizontal matrix, and mirrored at its border. The
    patches of the first view are the queries, and those of all are the candidates.

    Each row of patches is written column by column to one long array, the tape of `WindowSearch`, so that
    a patch is a contiguous window on it.
    """

    def __init__(self, views: Sequence[tuple[Band, Band]], radius: int, step: int, count: int) -> None:
        self._side, self._step = 2 * radius + 1, step
        self._views = []
        starts, centres = [], []
        for view in views:
            height, width = map(len, view)
            rows, cells = np.arange(0, height, step), np.arange(0, width + self._side // step * step, step)
            lengths = rows[-1] + self._side, len(cells) * step
            padded = (_padded(band, radius, length) for band, length in zip(view, lengths, strict=True))
            self._views.append(Separable.of(*padded))
            starts.append(np.tile(cells < width, len(rows)))
            centres.append((np.add.outer(rows * 1j, cells).ravel() + 0.5 + 0.5j) / max(height, width))
        self.grid = tuple(len(range(0, len(band), step)) for band in views[0])
        self._centres = np.concatenate(centres).astype(np.complex64)
        self._column = 3 * self._side + 1  # a zero completes the last pair
        self._search = WindowSearch(
            np.concatenate(starts), starts[0].sum(), count, step * self._column, self._side * self._column
        )

    def __call__(self, planes: Floats) -> Neighbours:
        """Search a picture of 3 x H x W values within ±1. They are rounded to about a thousandth."""
        tape = self._search.new_tape()
        columns = tape.reshape(-1, self._column)
        gain = np.float32(self._search.value_limit / _HEADROOM)
        for view in self._views:
            columns = columns[_write_columns(view(planes), gain, self._side, self._step, columns) :]
        colour, cells = self._search(tape)
        position = np.abs(self._centres.take(cells) - self._centres[self._search.query_cells, None])
        return Neighbours(colour.reshape(*self.grid, -1), position.reshape(*self.grid, -1))


def _padded(band: Band, margin: int, length: int) -> Band:
    return selection(mirrored(np.arange(length) - margin, len(band))) @ band


@kernel
def _write_columns(planes: Floats, gain: np.float32, side: int, step: int, columns: NDArray[np.int16]) -> int:
    """Write the columns of strips `side` high and `step` apart, in turn, and return their number."""
    _, height, width = planes.shape
    upright = np.empty((width, height * 3), np.int16)
    for y in range(height):
        for x in range(width):
            for channel in range(3):
                upright[x, 3 * y + channel] = np.int32(np.rint(planes[channel, y, x] * gain))
    written = 0
    for top in range(0, height - side + 1, step):
        for x in range(width):
            for value in range(3 * side):
                columns[written, value] = upright[x, np.uint64(3 * top + value)]
            written += 1
    return written
