"""The outputs of the YOLO family: telling them apart, and reading boxes from them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Shape
from saliency_ros.detectors.base import Found

EXPECTED = (
    "expected YOLOX's 1 x cells x (5 + classes), or Ultralytics' 1 x 3 cells x (5 + classes), "
    "1 x (4 + classes) x cells or 1 x N x 6, with boxes in pixels and scores from 0 to 1"
)
_STRIDES = ((8, 16, 32), (8, 16, 32, 64), (4, 8, 16, 32), (16, 32))
_ANCHORS = 3  # for each cell of YOLOv5
# Offsets in cells and logarithms of sizes stay below this; boxes in pixels, all over the picture, do not.
_MOST_RAW = 16
_ROUNDING = 1e-3


@dataclass(frozen=True, eq=False)
class Layout:
    """How to feed a network, and where in its output a candidate's box and scores are."""

    name: str
    takes_bgr_bytes: bool = False  # from 0 to 255; else RGB from 0 to 1
    is_transposed: bool = False
    has_objectness: bool = False
    is_final: bool = False  # a row is x0, y0, x1, y1, score, class
    cells: Floats | None = None  # column, row and stride of each candidate, if its box is relative to that

    def rows(self, output: Floats) -> Floats:
        """Return a row for each candidate."""
        table = output[0] if output.ndim == 3 else output
        return table.T if self.is_transposed else table

    def class_columns(self, output: Floats) -> int:
        """Return how many columns follow the box and the objectness."""
        return int(self.rows(output).shape[1]) - 4 - self.has_objectness

    def is_plausible(self, output: Floats, class_count: int) -> bool:
        """Whether the scores are probabilities, and the boxes no shares of the picture."""
        rows = self.rows(output)
        scores = rows[:, 4 : 5 if self.is_final else 4 + self.has_objectness + class_count]
        if not ((scores >= -_ROUNDING) & (scores <= 1 + _ROUNDING)).all():
            return False
        if self.is_final and (rows[:, 5] % 1).any():
            return False
        # YOLOv6 has YOLOX's shape but another input, and gives itself away by an objectness of 1.
        if self.takes_bgr_bytes and (rows[:, 4] == 1).all():
            return False
        return self.cells is not None or not 0 < np.abs(rows[:, :4]).max(initial=0) < 2

    def decode(self, output: Floats, class_count: int, floor: float) -> Found:
        """Return the candidates that may reach the floor, each with its likeliest class."""
        rows, first = self.rows(output), 4 + self.has_objectness
        bound = (
            rows[:, 4] if self.has_objectness or self.is_final else rows[:, 4 : 4 + class_count].max(axis=1)
        )
        chosen = np.flatnonzero(bound >= floor)
        rows64: NDArray[np.float64] = rows[chosen].astype(np.float64)
        if self.is_final:
            return Found(rows64[:, :4], rows64[:, 4], rows64[:, 5].astype(np.int64))
        chances = rows64[:, first : first + class_count]
        scores = chances.max(axis=1) * (rows64[:, 4] if self.has_objectness else 1)
        centres, sizes = rows64[:, :2], rows64[:, 2:4]
        if self.cells is not None:
            places, strides = self.cells[chosen, :2], self.cells[chosen, 2:]
            centres, sizes = (centres + places) * strides, np.exp(np.minimum(sizes, _MOST_RAW)) * strides
        return Found(np.hstack([centres - sizes / 2, centres + sizes / 2]), scores, chances.argmax(axis=1))


def recognise_layout(output: Floats, shape: Shape, *, is_final: bool) -> Layout | None:
    """Tell the layout from one picture's output. `is_final` is the metadata's word for end to end."""
    if output.ndim < 2 or output.shape[:-2] not in ((), (1,)):
        return None
    rows, columns = output.shape[-2:]
    for cells in () if is_final else (_cells(shape, strides) for strides in _STRIDES):
        if rows == len(cells) and columns > 5:
            is_raw = np.abs(output[..., :4]).max() < _MOST_RAW
            name = "YOLOX" if is_raw else "YOLOX, decoded"
            return Layout(name, takes_bgr_bytes=True, has_objectness=True, cells=cells if is_raw else None)
        if rows == _ANCHORS * len(cells) and columns > 5:
            return Layout("YOLOv5", has_objectness=True)
        if columns == len(cells) and rows > 4:
            return Layout("YOLOv8", is_transposed=True)
    return Layout("end to end", is_final=True) if columns == 6 or (is_final and columns > 6) else None


def _cells(shape: Shape, strides: tuple[int, ...]) -> Floats:
    levels = []
    for stride in strides:
        rows, columns = np.indices([-(-side // stride) for side in shape]).reshape(2, -1)
        levels.append(np.column_stack([columns, rows, np.full(len(rows), stride)]))
    return np.concatenate(levels).astype(np.float32)
