"""Where the slanted edges of a road scene meet."""

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Rgb
from saliency_ros.imaging.gaussian import bell_along
from saliency_ros.imaging.resize.area import small_grey
from saliency_ros.simd.kernel import kernel

_AREA_PX = 20_000
_SPREAD = 0.2  # how far from the expected place the point is sought, as a share of each side
_MIN_VOTES = 0.5
_HALF_VOTE_GRADIENT = 40.0  # the gradient that gives half a vote: that of a step of 10 grey levels


def vanishing_point(rgb: Rgb, expected: tuple[float, float]) -> tuple[float, float]:
    """Return x and y as shares of the width and height; `expected` if no edges meet from both sides."""
    grey = small_grey(rgb, _AREA_PX).astype(np.float32)
    dx, dy = cv2.Scharr(grey, cv2.CV_32F, 1, 0, scale=0.25), cv2.Scharr(grey, cv2.CV_32F, 0, 1, scale=0.25)
    # The structure tensor gives a steadier direction than one pixel's gradient.
    xx, xy, yy = (np.asarray(cv2.blur(a * b, (5, 5)), np.float32) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    left, right = (cv2.GaussianBlur(side, (0, 0), 2) for side in _vote(xx, xy, yy))
    height, width = grey.shape
    near_x, near_y = bell_along(width, expected[0], _SPREAD), bell_along(height, expected[1], _SPREAD)
    votes = np.sqrt(left * right) * np.outer(near_y, near_x)
    row, column = np.unravel_index(votes.argmax(), votes.shape)
    found = (int(column) + 0.5) / width, (int(row) + 0.5) / height
    return found if votes[row, column] >= _MIN_VOTES else expected


@kernel
def _vote(xx: Floats, xy: Floats, yy: Floats) -> Floats:
    """Let each straight, slanted edge vote upwards along its line: in plane 1 if it leans right, else 0."""
    height, width = xx.shape
    votes = np.zeros((2, height, width), np.float32)
    for y in range(height // 3, height):
        for x in range(width):
            difference, total = xx[y, x] - yy[y, x], xx[y, x] + yy[y, x]
            straight = np.sqrt(difference**2 + 4 * xy[y, x] ** 2)
            if straight <= 0.7 * total or total < 1:
                continue
            # The edge's run to the right for each row up is the tangent of the gradient's angle.
            run = 2 * xy[y, x] / max(straight + difference, 1e-6)
            if not 0.3 < abs(run) < 6:
                continue
            weight, side = straight / (straight + _HALF_VOTE_GRADIENT**2), int(run > 0)
            for rise in range(1, y + 1):
                column = x + 0.5 + run * rise
                if not 0 <= column < width:
                    break
                votes[side, y - rise, int(column)] += weight
    return votes
