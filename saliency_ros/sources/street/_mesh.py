"""Flat-shaded shapes, in metres: x across the street and away from the camera, y up, z ahead."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

import cv2
import numpy as np

Colour: TypeAlias = tuple[float, ...]  # RGB
Point: TypeAlias = tuple[float, float, float]
Span: TypeAlias = tuple[float, float]
Face: TypeAlias = tuple[Colour, Sequence[Point]]  # convex

_SHADOW_PER_HEIGHT = (0.4, -1.0, 0.25)  # the sun is high, to the left and behind


class Mesh:
    """Faces in the order they are painted. `side` -1 mirrors them for the left of the street."""

    def __init__(self, faces: Sequence[Face], side: int, *, shadow_above_m: float = 0.0) -> None:
        self.points_m = np.array([point for _, points in faces for point in points]) * (side, 1, 1)
        self.colours = np.array([colour for colour, _ in faces])
        bounds = list(accumulate((len(points) for _, points in faces), initial=0))
        self.slices = [slice(*pair) for pair in pairwise(bounds)]
        self.sizes_m = [max(math.dist(points[0], point) for point in points) for _, points in faces]
        casting = self.points_m[self.points_m[:, 1] > shadow_above_m]
        fallen = casting + casting[:, 1:2] * _SHADOW_PER_HEIGHT
        outline = fallen[:, ::2].astype(np.float32, order="C")
        self.shadow_m = (
            fallen[np.ravel(cv2.convexHull(outline, returnPoints=False))] if len(fallen) else fallen
        )


def shade(colour: Colour, gain: float) -> Colour:
    return tuple(min(255.0, channel * gain) for channel in colour)


def front(colour: Colour, x: Span, y: Span, z: float) -> Face:
    """A rectangle that faces the camera."""
    return colour, [(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)]


def flank(colour: Colour, x: float, y: Span, z: Span) -> Face:
    """An upright rectangle along the street."""
    return colour, [(x, y[0], z[0]), (x, y[0], z[1]), (x, y[1], z[1]), (x, y[1], z[0])]


def flat(colour: Colour, x: Span, y: float, z: Span) -> Face:
    return colour, [(x[0], y, z[0]), (x[1], y, z[0]), (x[1], y, z[1]), (x[0], y, z[1])]


def disc(colour: Colour, centre: Point, radii: Point, corners: int = 12) -> Face:
    """An upright ellipse: it faces the camera if it has a radius in x, and the road if it has one in z."""
    (x, y, z), (rx, ry, rz) = centre, radii
    angles = [math.tau * corner / corners for corner in range(corners)]
    return colour, [(x + rx * math.sin(a), y + ry * math.cos(a), z + rz * math.sin(a)) for a in angles]


def rod(colour: Colour, start: Point, end: Point, radius: float) -> Face:
    """A limb or tube, as a strip that faces the camera."""
    length = math.dist(start[:2], end[:2])
    dx, dy = radius * (end[1] - start[1]) / length, radius * (start[0] - end[0]) / length
    corners = ((start, 1), (end, 1), (end, -1), (start, -1))
    return colour, [(x + sign * dx, y + sign * dy, z) for (x, y, z), sign in corners]
