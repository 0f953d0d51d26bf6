"""The twin pyramids of VOCUS2: in each octave, two centre images and the surround image of each.

Every image is at least as smooth as the centre's Gaussian, so it is kept only at nodes a few pixels apart.
A blur is then one matrix for each axis: restore the pixels between the nodes, blur them, and pick the
nodes again. With a node on every pixel these are the authors' filters.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

from saliency_ros.arrays import Floats, Shape
from saliency_ros.imaging.banded import Band, Indices, selection, smoothing
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.gaussian import bell_taps
from saliency_ros.imaging.resize.interpolation import opencv_cubic
from saliency_ros.models.vocus.nodes import spread_nodes, through_nodes


class Axis:
    """One side of an octave, and the matrices that act on its nodes."""

    def __init__(self, length: int, spacing: float) -> None:
        self.length = length
        self.nodes = spread_nodes(length, spacing)
        self.to_pixels = through_nodes(self.nodes)

    def blur(self, sigma: float) -> Band:
        """Return a Gaussian blur from the nodes to the nodes."""
        return _gaussian(sigma, self.length, self.nodes) @ self.to_pixels

    def halve(self, sigma: float, coarser: Axis) -> Band:
        """Blur and pick pixels. Picking favours the top left, so coarse octaves drift, as the authors' do."""
        return _gaussian(sigma, self.length, coarser.nodes * self.length // coarser.length) @ self.to_pixels

    def enlarge(self, finer: Axis) -> Band:
        """Return OpenCV's cubic resizing, from these nodes to those of another axis."""
        return selection(finer.nodes) @ opencv_cubic(self.length, finer.length) @ self.to_pixels


class TwinPyramid:
    """The matrices for pictures of one size. Deviations and spacing are in pixels of the octave at hand."""

    def __init__(self, shape: Shape, centre: float, surround: float, octaves: int, spacing: float) -> None:
        count = min(octaves, min(shape).bit_length())
        self.axes = [[Axis(side >> octave, spacing) for side in shape] for octave in range(count)]
        self.shapes = [(len(rows.nodes), len(columns.nodes)) for rows, columns in self.axes]
        self.first_centre = [_gaussian(centre, axis.length, axis.nodes) for axis in self.axes[0]]
        gap = math.sqrt(surround**2 - centre**2)
        self._blurs = [
            [
                Separable.of(*(axis.blur(sigma) for axis in axes))
                for sigma in (centre, gap, gap * math.sqrt(2))
            ]
            for axes in self.axes
        ]
        self._halvings = [
            Separable.of(*(a.halve(centre * math.sqrt(2), b) for a, b in zip(finer, coarser, strict=True)))
            for finer, coarser in pairwise(self.axes)
        ]

    def images(self, first: Floats) -> Iterator[list[tuple[Floats, Floats]]]:
        """Yield each octave's two pairs of centre and surround, given the planes that `first_centre` made."""
        for octave, (to_second, first_surround, second_surround) in enumerate(self._blurs):
            second = to_second(first)
            yield [(first, first_surround(first)), (second, second_surround(second))]
            if octave < len(self._halvings):
                first = self._halvings[octave](second)


def _gaussian(sigma: float, length: int, at: Indices) -> Band:
    """Return OpenCV's Gaussian blur with repeated edges, at the given pixels only."""
    blur = smoothing(bell_taps(sigma, round(8 * sigma + 1) // 2), length)
    return Band(blur.sources[at], blur.weights[at])
