"""Ranked boxes around the most salient areas, for pruning a detector's search."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Map
from saliency_ros.attention.scores import Scores
from saliency_ros.frame import Box, Detection

REGION_SCORES = ("peak", "mean")
_CELLS = 4096  # in the grid, roughly


def find_regions(saliency: Map, budget: float, max_count: int) -> tuple[list[Detection], Scores]:
    """Return boxes, strongest first, whose areas add up to at most `budget` of the frame.

    The map is averaged over a grid of cells. The boxes bound the connected areas of the most salient cells,
    of which as many are taken as the budget allows. Scores are `REGION_SCORES`, over a box's cells.
    """
    height, width = saliency.shape
    side = max(round(math.sqrt(saliency.size / _CELLS)), 1)
    rows, columns = max(height // side, 1), max(width // side, 1)
    # Whole cells take OpenCV's fast path; the last row and column of boxes reach to the frame's edge.
    cells = np.asarray(
        cv2.resize(saliency[: rows * side, : columns * side], (columns, rows), interpolation=cv2.INTER_AREA),
        np.float32,
    )
    edges_y, edges_x = np.append(np.arange(rows) * side, height), np.append(np.arange(columns) * side, width)
    order = np.argsort(-cells, axis=None, kind="stable")
    ranks = np.empty(cells.shape, np.int64)
    ranks.reshape(-1)[order] = np.arange(cells.size)

    # Bisect on the number of cells taken.
    spans = np.empty((0, 4), np.int64)
    within_budget, over_budget = 0, min(int(np.sum(cells > cells.min())), math.ceil(budget * cells.size)) + 1
    while over_budget - within_budget > 1:
        taken = (within_budget + over_budget) // 2
        trial = _strongest_areas(ranks < taken, order[:taken], max_count)
        left, top, right, bottom = trial.T
        area_px = np.sum((edges_x[right] - edges_x[left]) * (edges_y[bottom] - edges_y[top]))
        if area_px <= budget * saliency.size:
            within_budget, spans = taken, trial
        else:
            over_budget = taken

    scores = np.array([_score(cells[y0:y1, x0:x1]) for x0, y0, x1, y1 in spans]).reshape(-1, 2)
    strongest = np.argsort(-scores[:, 0], kind="stable")
    corners = np.column_stack(
        [edges[spans[strongest, at]] for at, edges in enumerate([edges_x, edges_y] * 2)]
    )
    regions = [Detection(str(rank), "", Box.from_corners(*box)) for rank, box in enumerate(corners)]
    return regions, scores[strongest]


def _strongest_areas(
    taken: NDArray[np.bool_], by_strength: NDArray[np.int64], count: int
) -> NDArray[np.int64]:
    """Return left, top, right and bottom, in cells, of the connected areas with the strongest cells."""
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(taken.view(np.uint8))
    areas, first_cell = np.unique(labels.reshape(-1)[by_strength], return_index=True)
    boxes = np.asarray(statistics, np.int64)[np.asarray(areas, np.int64)[np.argsort(first_cell)[:count]], :4]
    boxes[:, 2:] += boxes[:, :2]
    return boxes


def _score(cells: Floats) -> tuple[float, float]:
    return min(float(cells.max()), 1), min(float(cells.mean()), 1)
