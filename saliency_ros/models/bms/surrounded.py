"""Which pixels are cut off from the border, at all thresholds at once."""

from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.simd.kernel import kernel

Levels: TypeAlias = NDArray[np.uint8]


def escape_levels(levels: Levels) -> Levels:
    """Return, for each pixel, the highest level that an 8-connected path to the border can stay at or above.

    So a pixel lies in a surrounded component of {levels > k} exactly when escape <= k < level. This is
    grey-scale reconstruction from the border (Vincent, IEEE Trans. Image Processing, 1993): vectorised
    sweeps settle nearly every pixel, and a flood finishes in linear time however the paths wind.

    Args:
        levels: Contiguous, height x pictures x width. Pictures side by side make long rows, which
            vectorise better, and their borders keep them apart.
    """
    height, pictures, width = levels.shape
    escape = levels.copy()
    if min(height, width) < 3:
        return escape
    escape[1:-1, :, 1:-1] = 0
    escape_rows, level_rows = escape.reshape(height, -1), levels.reshape(height, -1)

    _sweep(escape_rows, level_rows, 1)
    # Transposed, the order is width x height x pictures, so neighbours in a row are `pictures` apart.
    escape_columns = np.asarray(cv2.transpose(escape.reshape(-1, width)), np.uint8)
    _sweep(escape_columns, np.asarray(cv2.transpose(levels.reshape(-1, width)), np.uint8), pictures)
    cv2.transpose(escape_columns, escape.reshape(-1, width))
    _sweep(escape_rows, level_rows, 1)

    _flood(escape.reshape(-1), levels.reshape(-1), pictures * width)
    return escape


@kernel
def _sweep(escape: Levels, levels: Levels, spacing: int) -> None:
    """Extend the paths down the rows, then up."""
    for y in range(1, len(escape) - 1):
        _extend(escape, levels, y - 1, y, spacing)
    for y in range(len(escape) - 2, 0, -1):
        _extend(escape, levels, y + 1, y, spacing)


@kernel
def _extend(escape: Levels, levels: Levels, source: int, y: int, spacing: int) -> None:
    """escape = min(level, max(escape, its three neighbours in the source row))."""
    for left in range(escape.shape[1] - 2 * spacing):
        x, right = np.uint64(left + spacing), np.uint64(left + 2 * spacing)
        best = max(escape[y, x], escape[source, left], escape[source, x], escape[source, right])
        escape[y, x] = min(levels[y, x], best)


def _flood(escape: Levels, levels: Levels, pitch: int) -> None:
    waiting = np.zeros(-(-len(escape) // 8) * 8, np.bool_)
    _mark_rising(escape, levels, pitch, waiting)
    stack = np.empty(len(escape), np.uint32)
    size = _list_marked(waiting, waiting.view(np.uint64), stack)
    _raise_all(escape, levels, pitch, waiting, stack, size)


@kernel
def _best_around(escape: Levels, i: int, pitch: int) -> np.uint8:
    """The greatest value in the 3 × 3 square around flat index i."""
    best: np.uint8 = escape[np.uint64(i)]
    for row in range(-1, 2):
        for column in range(-1, 2):
            best = max(best, escape[np.uint64(i + row * pitch + column)])
    return best


@kernel
def _mark_rising(escape: Levels, levels: Levels, pitch: int, waiting: NDArray[np.bool_]) -> None:
    """Mark the pixels to which a neighbour offers a better path."""
    for i in range(pitch + 1, len(escape) - pitch - 1):
        here = np.uint64(i)
        waiting[here] = min(levels[here], _best_around(escape, i, pitch)) > escape[here]


@kernel
def _list_marked(marks: NDArray[np.bool_], eights: NDArray[np.uint64], indices: NDArray[np.uint32]) -> int:
    """Write the indices of the marks and return their number. They are few, so skip eight at a time."""
    count = 0
    for eight in range(len(eights)):
        if eights[eight]:
            for i in range(8 * eight, 8 * eight + 8):
                if marks[i]:
                    indices[count] = i
                    count += 1
    return count


@kernel
def _raise_all(
    escape: Levels,
    levels: Levels,
    pitch: int,
    waiting: NDArray[np.bool_],
    stack: NDArray[np.uint32],
    size: int,
) -> None:
    """Raise the waiting pixels, and then their neighbours. Border pixels are final, and never wait."""
    while size > 0:
        size -= 1
        i = stack[size]
        waiting[i] = False
        level = escape[i] = min(levels[i], _best_around(escape, i, pitch))
        for row in range(-1, 2):
            for column in range(-1, 2):
                neighbour = np.uint64(i + row * pitch + column)
                if escape[neighbour] < min(level, levels[neighbour]) and not waiting[neighbour]:
                    waiting[neighbour] = True
                    stack[size] = neighbour
                    size += 1
