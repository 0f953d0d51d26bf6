"""Training pictures: mosaics of random crops, so that a few frames stand for many scenes and cameras."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Rgb
from saliency_ros.fitting.examples import Example
from saliency_ros.fitting.lighting import Lighting
from saliency_ros.fitting.loss import zoomed_pixel_weights

_TILE_PX = 96
_ROWS, _COLUMNS = 4, 4  # `weight_gradient` needs a height that is a multiple of 64 pixels
_ZOOMS = (0.65, 1.6)
_STRETCH = 1.15
# Shares of all tiles, each a part of the one before.
_AT_OBJECT_ROW = 0.95  # share of tiles cut at the height of an object, where false alarms are likeliest
_ON_OBJECT = 0.75  # share cut around that object
_PASTED = 0.48  # share whose objects are moved into another scene
_CROWDED = 0.25  # share in which the moved objects land beside that scene's own objects
_VULNERABLE_ODDS = 4  # people and two-wheelers are rare, so they are drawn more often


class Scene(NamedTuple):
    """A picture, and the weight of each of its pixels in the loss."""

    picture: Rgb
    pixel_weights: Floats


class Mosaics:
    """An endless, seeded supply of mosaics."""

    def __init__(self, examples: Sequence[Example], random: np.random.Generator) -> None:
        self._examples, self._random = examples, random
        self._lighting = Lighting(random, _TILE_PX)
        visible = [(example, index) for example in examples for index in np.flatnonzero(example.areas_px)]
        self._boxes = [(example, example.objects.detections[index].box) for example, index in visible]
        # Large objects are drawn more often, since a tile shows only a part of one.
        sizes = np.sqrt([example.areas_px[index] for example, index in visible])
        vulnerable = [example.vulnerable[index] for example, index in visible]
        self._cumulative_odds = np.cumsum(sizes * np.where(vulnerable, _VULNERABLE_ODDS, 1))

    def draw(self) -> Scene:
        """Return the next mosaic."""
        shape = _ROWS * _TILE_PX, _COLUMNS * _TILE_PX
        mosaic = Scene(np.empty((*shape, 3), np.uint8), np.empty(shape, np.float32))
        for top in range(0, shape[0], _TILE_PX):
            for left in range(0, shape[1], _TILE_PX):
                place, tile = np.s_[top : top + _TILE_PX, left : left + _TILE_PX], self._tile()
                mosaic.picture[place], mosaic.pixel_weights[place] = (
                    self._lighting.vary(tile.picture),
                    tile.pixel_weights,
                )
        return mosaic

    def _tile(self) -> Scene:
        kind, which, across, down, zoom, stretch, other, place = self._random.random(8).tolist()
        zoom, stretch = _ZOOMS[0] * (_ZOOMS[1] / _ZOOMS[0]) ** zoom, _STRETCH ** (2 * stretch - 1)
        wide, high = _TILE_PX / (zoom * stretch), _TILE_PX * stretch / zoom

        def cut(example: Example, x: float, y: float) -> Scene:
            return _cut(example, (x, y), (wide, high), mirror=self._random.random() < 0.5)

        second = self._examples[int(other * len(self._examples))]
        if kind > _AT_OBJECT_ROW:
            return cut(second, across, down)
        example, box = self._boxes[
            int(self._cumulative_odds.searchsorted(which * self._cumulative_odds[-1], side="right"))
        ]
        (height, width), (rows, columns) = example.objects.shape, example.pixel_weights.shape
        x = box.center_x / width + 0.8 * (across - 0.5) * wide / columns
        y = box.center_y / height + 0.7 * (down - 0.5) * high / rows
        if kind > _ON_OBJECT:
            return cut(second, place, y)
        if kind > _PASTED:
            return cut(example, x, y)
        # Without this the network learns the scenes by heart. The row is kept, and with it the perspective.
        if kind < _CROWDED:
            second, box = self._boxes[int(other * len(self._boxes))]
            place = box.center_x / second.objects.shape[1] + 0.15 * (place - 0.5)
        return _paste(cut(example, x, y), cut(second, place, y))


def _cut(
    example: Example, centre: tuple[float, float], size_px: tuple[float, float], *, mirror: bool
) -> Scene:
    """Cut a tile as near to `centre`, given in shares of the frame, as the frame's edges allow."""
    columns, rows = map(_span, centre, size_px, example.pixel_weights.shape[::-1])
    picture = cv2.resize(example.small[rows, columns], (_TILE_PX, _TILE_PX))
    pixel_weights = cv2.resize(
        example.pixel_weights[rows, columns], (_TILE_PX, _TILE_PX), interpolation=cv2.INTER_NEAREST_EXACT
    )
    if mirror:
        picture, pixel_weights = cv2.flip(picture, 1), cv2.flip(pixel_weights, 1)
    zoom = _TILE_PX / ((rows.stop - rows.start) * (columns.stop - columns.start)) ** 0.5
    return Scene(
        np.asarray(picture, np.uint8), zoomed_pixel_weights(np.asarray(pixel_weights, np.uint16), zoom)
    )


def _span(centre: float, size_px: float, length_px: int) -> slice:
    size = min(round(size_px), length_px)
    start = min(max(round(centre * length_px - size / 2), 0), length_px - size)
    return slice(start, start + size)


def _paste(front: Scene, back: Scene) -> Scene:
    """Return `back` with the objects of `front` in it."""
    objects = front.pixel_weights > 0
    cover = cv2.GaussianBlur(objects.astype(np.float32), (3, 3), 0.5)
    blend = cv2.blendLinear(front.picture, back.picture, cover, 1 - cover)
    return Scene(np.asarray(blend, np.uint8), np.where(objects, front.pixel_weights, back.pixel_weights))
