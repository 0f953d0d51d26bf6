"""Training pictures: mosaics of random crops, so that a few frames stand for many scenes and cameras."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Rgb
from saliency_ros.fitting.examples import FIRST_OBJECT, Example
from saliency_ros.fitting.lighting import Lighting

_TILE_PX = 96
_ROWS, _COLUMNS = 2, 4
_ZOOMS = (0.65, 1.4)
_STRETCH = 1.15
_TILT_RAD = 0.06
_ON_OBJECT = 0.8  # share of tiles cut around an object
_PASTED = 0.48  # share of tiles whose objects are moved into another scene
_CROWDED = 0.25  # share in which they land beside that scene's own objects
_VULNERABLE_DRAWS = 4  # people and two-wheelers are rare, so they are drawn more often


class Mosaic(NamedTuple):
    """A picture and its objects. Entry 0 of `areas_px` and `vulnerable` stands for the background."""

    picture: Rgb
    owners: NDArray[np.int32]  # at half the picture's size
    areas_px: Floats  # of the whole object, also where the tile cuts it
    vulnerable: NDArray[np.bool_]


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
        self._draws = np.cumsum(sizes * np.where(vulnerable, _VULNERABLE_DRAWS, 1))

    def draw(self) -> Mosaic:
        """Return the next mosaic."""
        areas_px, vulnerable = [np.ones(1, np.float32)], [np.zeros(1, bool)]
        pictures, owners = [], []
        for _ in range(_ROWS * _COLUMNS):
            picture, owner = self._tile(areas_px, vulnerable)
            pictures.append(self._lighting.vary(picture))
            phase = int(self._random.random() * 2)
            owners.append(owner[phase::2, phase::2])
        return Mosaic(_join(pictures), _join(owners), np.concatenate(areas_px), np.concatenate(vulnerable))

    def _tile(
        self, areas_px: list[Floats], vulnerable: list[NDArray[np.bool_]]
    ) -> tuple[Rgb, NDArray[np.int32]]:
        """Return a tile and its owners, and add its objects to the two lists."""
        kind, which, across, down, zoom, stretch, tilt, other, place = self._random.random(9).tolist()
        zoom, stretch = _ZOOMS[0] * (_ZOOMS[1] / _ZOOMS[0]) ** zoom, _STRETCH ** (2 * stretch - 1)
        scale, tilt = (1 / (zoom * stretch), stretch / zoom), (2 * tilt - 1) * _TILT_RAD

        def cut(example: Example, x: float, y: float) -> tuple[Rgb, NDArray[np.int32]]:
            picture, painted = _crop(example, (x, y), scale, tilt, mirror=self._random.random() < 0.5)
            numbers = np.arange(-FIRST_OBJECT, len(example.areas_px), dtype=np.int32) + sum(
                map(len, areas_px)
            )
            numbers[:FIRST_OBJECT] = 0
            areas_px.append(example.areas_px * zoom**2)
            vulnerable.append(example.vulnerable)
            return picture, numbers.take(painted)

        second = self._examples[int(other * len(self._examples))]
        if kind > _ON_OBJECT:
            return cut(second, across, down)
        example, box = self._boxes[int(np.searchsorted(self._draws, which * self._draws[-1], side="right"))]
        (height, width), (rows, columns) = example.objects.shape, example.owners.shape
        x = box.center_x / width + 0.8 * (across - 0.5) * _TILE_PX * scale[0] / columns
        y = box.center_y / height + 0.7 * (down - 0.5) * _TILE_PX * scale[1] / rows
        picture, owner = cut(example, x, y)
        if kind > _PASTED:
            return picture, owner
        # Without this the network learns the scenes by heart. The row is kept, and with it the perspective.
        if kind < _CROWDED:
            second, box = self._boxes[int(other * len(self._boxes))]
            place = box.center_x / second.objects.shape[1] + 0.15 * (place - 0.5)
        scene, behind = cut(second, place, y)
        cover = cv2.GaussianBlur((owner > 0).astype(np.float32), (3, 3), 0.5)
        blend = cv2.blendLinear(picture, scene, cover, 1 - cover)
        return np.asarray(blend, np.uint8), np.where(owner > 0, owner, behind)


def _crop(
    example: Example, centre: tuple[float, float], scale: tuple[float, float], tilt: float, *, mirror: bool
) -> tuple[Rgb, NDArray[np.uint16]]:
    """Cut a tile as near to `centre`, given in shares of the frame, as the frame's edges allow."""
    x, y = (
        min(max(share * length, _TILE_PX * step / 2), length - _TILE_PX * step / 2) - 0.5
        for share, length, step in zip(centre, example.owners.shape[::-1], scale, strict=True)
    )
    across, down, middle = -scale[0] if mirror else scale[0], scale[1], (_TILE_PX - 1) / 2
    matrix = np.array(
        [
            [across, -tilt * down, x - middle * (across - tilt * down)],
            [tilt * across, down, y - middle * (tilt * across + down)],
        ]
    )
    picture, owners = (
        cv2.warpAffine(
            image,
            matrix,
            (_TILE_PX, _TILE_PX),
            flags=way | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REFLECT,
        )
        for image, way in ((example.small, cv2.INTER_LINEAR), (example.owners, cv2.INTER_NEAREST))
    )
    return np.asarray(picture, np.uint8), np.asarray(owners, np.uint16)


def _join(tiles: Sequence[NDArray[Any]]) -> NDArray[Any]:
    return np.vstack([np.hstack(tiles[row::_ROWS]) for row in range(_ROWS)])
