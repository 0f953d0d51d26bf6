"""Chooses the tiles in which a detector is expected to find the most.

The prior gives the density of road users over the frame. Each may have any of a few sizes, and is found with
a chance that grows with its size in the finest tile that shows all of it.
"""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map, Shape
from saliency_ros.focus.layouts import Layout, layouts_for
from saliency_ros.focus.tiles import Rectangles, Tiles, letterbox, letterbox_scale, overview
from saliency_ros.simd.kernel import kernel

_Doubles: TypeAlias = NDArray[np.float64]

_GRID = (72, 80)  # rows and columns of cells, on which the windows are sought
_DENSITY_POWER = 1.7  # of the map, to give the density of road users
# An object's size is the root of its area, here as a share of the frame's longer side.
_SIZES = np.array([14, 28, 56, 112]) / 1280
_SIZE_WEIGHTS = np.array([0.8, 1.3, 1, 0.6])  # how much each counts
_REACH = (0.4, 0.7)  # from an object's centre to its side and to its top, in sizes
_HALF_FOUND_PX = 18  # the size in the picture at which a small detector finds half
_MAGNIFICATIONS = 1.2 ** np.arange(0.3, 9)  # of the letterbox
_MOST_SCALE = 2.0  # of the frame
_LEAST_GAIN = 0.02  # share of the letterbox's expected finds, below which tiles are not worth their seams


def chance_of_finding(size_px: _Doubles, scale: _Doubles | float) -> _Doubles:
    """Return how likely a small detector is to find an object of this size in the frame, at this scale."""
    shown = size_px * np.minimum(scale, np.sqrt(scale))  # enlarging helps, but adds no detail
    chance: _Doubles = shown**3 / (shown**3 + _HALF_FOUND_PX**3)
    return chance


class _Choices(NamedTuple):
    """All that depends only on the sizes of the frame and the picture."""

    layouts: list[Layout]
    scales: _Doubles
    margins: Rectangles  # for each size of object: the cells in x and y that it needs from a tile's edge
    finds: _Doubles  # for each scale and size: the share of all objects that have this size and are found
    overview_finds: _Doubles  # the same for each layout's overview
    spans: NDArray[np.int64]  # for each place of each layout, and each scale: the window's cells in x and y
    first_place: NDArray[np.int64]


def plan_tiles(saliency: Map, picture: Shape, *, shrink_overview: bool = True) -> Tiles:
    """Return the overview and the tiles for a frame's prior. A flat prior gives the plain letterbox."""
    frame = saliency.shape[0], saliency.shape[1]
    density = _density(saliency)
    if not np.ptp(density) > 0:
        return letterbox(frame, picture)
    choices = _choices(frame, picture, shrink_overview)
    totals = np.asarray(cv2.integral(density / density.sum(), sdepth=cv2.CV_64F), np.float64)
    number, chosen = _best_layout(
        totals, choices.margins, choices.finds, choices.overview_finds, choices.spans, choices.first_place
    )
    layout, spans = choices.layouts[number], choices.spans[choices.first_place[number] :]
    windows, places = (own.tolist() for own in overview(frame, layout.overview_scale))
    for (left, top, right, bottom), (step, column, row), own_spans in zip(
        layout.places.tolist(), chosen.tolist(), spans, strict=False
    ):
        if step >= 0:
            (columns, rows), scale = own_spans[step].tolist(), float(choices.scales[step])
            x0, x1, width = _window(column + columns / 2, _GRID[1], frame[1], right - left, scale)
            y0, y1, height = _window(row + rows / 2, _GRID[0], frame[0], bottom - top, scale)
            windows.append([x0, y0, x1, y1])
            places.append([left, top, left + width, top + height])
    return Tiles(np.array(windows), np.array(places))


def _density(saliency: Map) -> _Doubles:
    # Sampling first keeps the cost the same for every camera.
    samples = cv2.resize(saliency, (2 * _GRID[1], 2 * _GRID[0]), interpolation=cv2.INTER_LINEAR)
    cells = cv2.resize(samples, _GRID[::-1], interpolation=cv2.INTER_AREA)
    return np.asarray(cells**_DENSITY_POWER, np.float64)


def _window(centre: float, cells: int, frame_px: int, place_px: int, scale: float) -> tuple[int, int, int]:
    """Along one axis, return where a window begins and ends, and how much of its place it fills."""
    length = min(max(round(place_px / scale), 1), frame_px)
    start = round(centre / cells * frame_px - length / 2)
    near_px = 0.75 * frame_px / cells  # an edge of the frame cuts no object, so a window goes all the way
    if start < near_px or start + length > frame_px - near_px:
        start = 0 if start < near_px else frame_px - length
    return (
        start,
        start + length,
        place_px if length < frame_px else min(max(round(length * scale), 1), place_px),
    )


@lru_cache(maxsize=16)
def _choices(frame: Shape, picture: Shape, shrink_overview: bool) -> _Choices:
    layouts, sizes_px = layouts_for(frame, picture, shrink_overview), _SIZES * max(frame)
    scales = letterbox_scale(frame, picture) * _MAGNIFICATIONS
    scales = scales[scales <= _MOST_SCALE]
    cell_px = np.array([frame[1] / _GRID[1], frame[0] / _GRID[0]])
    places = np.concatenate([layout.places for layout in layouts])
    spans = (places[:, None, 2:] - places[:, None, :2]) / scales[:, None] / cell_px
    overview_scales = np.array([layout.overview_scale for layout in layouts])
    return _Choices(
        layouts,
        scales,
        np.rint(np.outer(sizes_px, _REACH) / cell_px).astype(np.int64),
        _SIZE_WEIGHTS * chance_of_finding(sizes_px, scales[:, None]),
        _SIZE_WEIGHTS * chance_of_finding(sizes_px, overview_scales[:, None]),
        np.clip(spans.astype(np.int64), 1, _GRID[::-1]),
        np.cumsum([0, *(len(layout.places) for layout in layouts)]),
    )


@kernel
def _best_layout(
    totals: _Doubles,
    margins: Rectangles,
    finds: _Doubles,
    overview_finds: _Doubles,
    spans: NDArray[np.int64],
    first_place: NDArray[np.int64],
) -> tuple[int, NDArray[np.int64]]:
    """Return a layout's number, and for each place a scale's number (or -1), a column and a row.

    `totals` is the density's summed-area table.
    """
    best, best_tiles, most = 0, np.empty((0, 3), np.int64), overview_finds[0].sum() * (1 + _LEAST_GAIN)
    for number in range(1, len(overview_finds)):
        gains = np.maximum(finds - overview_finds[number], 0)
        tiles, gain = _fill(totals, margins, gains, spans[first_place[number] : first_place[number + 1]])
        if overview_finds[number].sum() + gain > most:
            best, best_tiles, most = number, tiles, overview_finds[number].sum() + gain
    return best, best_tiles


@kernel
def _fill(
    totals: _Doubles, margins: Rectangles, gains: _Doubles, spans: NDArray[np.int64]
) -> tuple[NDArray[np.int64], float]:
    """Give each place its best window beside the others, in turn, and then do so once more."""
    tiles = np.full((len(spans), 3), -1, np.int64)
    insides = np.zeros((len(spans), len(margins), 4), np.int64)  # where each size of object is seen whole
    total, rows, columns = 0.0, totals.shape[0] - 1, totals.shape[1] - 1
    for turn in range(2 * len(spans) - 1):
        place = turn % len(spans)
        most = 0.0
        if tiles[place, 0] >= 0:
            scale, column, row = tiles[place]
            most = _gain(
                totals, margins, gains, tiles, insides, place, scale, column, row, spans[place, scale]
            )
            total -= most
        for scale in range(len(gains)):
            span = spans[place, scale]
            # Road users lie in a band, so one search along each axis finds nearly the best window.
            row = int(np.argmax(totals[span[1] :, columns] - totals[: rows + 1 - span[1], columns]))
            column, gain = 0, -1.0
            for other in range(columns + 1 - span[0]):
                trial = _gain(totals, margins, gains, tiles, insides, place, scale, other, row, span)
                if trial > gain:
                    column, gain = other, trial
            for other in range(rows + 1 - span[1]):
                trial = _gain(totals, margins, gains, tiles, insides, place, scale, column, other, span)
                if trial > gain:
                    row, gain = other, trial
            if gain > most:
                most = gain
                tiles[place, 0], tiles[place, 1], tiles[place, 2] = scale, column, row
        total += most
        scale, column, row = tiles[place]
        for size in range(len(margins) * (scale >= 0)):
            x0, y0, x1, y1 = _inside(totals, margins, size, column, row, spans[place, scale])
            insides[place, size, 0], insides[place, size, 1] = x0, y0
            insides[place, size, 2], insides[place, size, 3] = x1, y1
    return tiles, total


@kernel
def _gain(
    totals: _Doubles,
    margins: Rectangles,
    gains: _Doubles,
    tiles: NDArray[np.int64],
    insides: NDArray[np.int64],
    place: int,
    scale: int,
    column: int,
    row: int,
    span: NDArray[np.int64],
) -> float:
    """The finds that a window adds to the overview's, less those that another tile has already."""
    gain = 0.0
    for size in range(len(margins)):
        x0, y0, x1, y1 = _inside(totals, margins, size, column, row, span)
        gain += gains[scale, size] * _share(totals, x0, y0, x1, y1)
        for other in range(len(tiles)):
            if other != place and tiles[other, 0] >= 0:
                left, top = max(x0, insides[other, size, 0]), max(y0, insides[other, size, 1])
                right, bottom = min(x1, insides[other, size, 2]), min(y1, insides[other, size, 3])
                gain -= gains[min(scale, tiles[other, 0]), size] * _share(totals, left, top, right, bottom)
    return gain


@kernel
def _inside(
    totals: _Doubles, margins: Rectangles, size: int, column: int, row: int, span: NDArray[np.int64]
) -> tuple[int, int, int, int]:
    """Where the centre of an object must lie for a window to cut none of it. The frame's edge cuts none."""
    across, down, right, bottom = margins[size, 0], margins[size, 1], column + span[0], row + span[1]
    return (
        column + across * (column > 0),
        row + down * (row > 0),
        right - across * (right < totals.shape[1] - 1),
        bottom - down * (bottom < totals.shape[0] - 1),
    )


@kernel
def _share(totals: _Doubles, x0: int, y0: int, x1: int, y1: int) -> float:
    if x1 <= x0 or y1 <= y0:
        return 0.0
    return float(totals[y1, x1] - totals[y0, x1] - totals[y1, x0] + totals[y0, x0])
