"""The ways to divide a detector's input between the overview and the tiles."""

import itertools
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.focus.tiles import Rectangles, letterbox_scale, overview

# The overview may shrink to make room, but only while an object of 96 pixels in 1280 keeps this size in it.
_LARGE_SHARE, _LEAST_LARGE_PX = 96 / 1280, 19
_SHRINKAGES = (1, 0.87, 0.75, 0.62, 0.5)
_GAP_PX = 2  # of grey between tiles
_LEAST_SIDE_PX = 100  # in less, a detector lacks the surroundings of an object
_LEAST_SIDE_UNSHRUNK_PX = 86  # but under a full overview, two thin strips beat one
_MOST_ROWS = 4


class Layout(NamedTuple):
    """The overview's scale, and the places that it leaves for tiles, the largest first."""

    overview_scale: float
    places: Rectangles


@lru_cache(maxsize=16)
def layouts_for(frame: Shape, picture: Shape, shrink_overview: bool) -> list[Layout]:
    """Return the layouts from which the planner chooses. The first is the plain letterbox."""
    fitting = letterbox_scale(frame, picture)
    least_px = _LEAST_SIDE_PX if shrink_overview else _LEAST_SIDE_UNSHRUNK_PX
    layouts = [Layout(fitting, np.empty((0, 4), np.int64))]
    for shrinkage in _SHRINKAGES if shrink_overview else (1,):
        scale = fitting * shrinkage
        if shrinkage < 1 and _LARGE_SHARE * max(frame) * scale < _LEAST_LARGE_PX:
            break
        _, _, right, bottom = overview(frame, scale).places[0].tolist()
        below = _divisions(0, bottom + _GAP_PX, picture[1], picture[0], least_px)
        beside = _divisions(right + _GAP_PX, 0, picture[1], bottom if below[0] else picture[0], least_px)
        for one, other in itertools.product(below, beside):
            if places := sorted(one + other, key=lambda place: (place[0] - place[2]) * (place[3] - place[1])):
                layouts.append(Layout(scale, np.array(places)))
    return layouts


def _divisions(
    left: int, top: int, right: int, bottom: int, least_px: int
) -> list[list[tuple[int, int, int, int]]]:
    """Return each way to cut a rectangle into equal strips, or else one way without any."""
    height = bottom - top + _GAP_PX
    most = min(height // (least_px + _GAP_PX), _MOST_ROWS) if right - left >= least_px else 0
    return [
        [(left, y, right, y + height // count - _GAP_PX) for y in range(top, bottom, height // count)[:count]]
        for count in range(1, most + 1)
    ] or [[]]
