"""The camera, the empty street under its sky, and a canvas that paints colour and label in one stroke."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Rgb
from saliency_ros.camera import Camera
from saliency_ros.sources.street._mesh import Mesh

WIDTH_PX, HEIGHT_PX = 1242, 375
CAMERA = Camera(fx=720.0, fy=720.0, cx=620.5, cy=199.5)
CAMERA_HEIGHT_M = 1.65
FAR_M = 150.0
PAINT = (222, 222, 214)

_NEAR_M = 2.0  # anything nearer is beside the car and out of view
_HORIZON_ROW = math.ceil(CAMERA.cy)
_OVERSAMPLING = 2  # smooths edges; OpenCV's own anti-aliasing would blend the labels too
_SUBPIXEL_BITS = 4
_MIN_FACE_RAD = 5 / CAMERA.fx
_HAZE = np.array([206.0, 218.0, 230.0])
_GROUND, _SCENERY = 0, 1  # tags in the fourth channel; each road user takes a higher one
_FULL_LIGHT, _SHADOW_LIGHT = 128, 84
_TILE_ROWS_PER_M, _TILE_COLUMNS_PER_M = 16, 48
_STRIPS = (  # left and right edge in metres, colour
    (-1e4, 1e4, (168, 163, 155)),
    (-5.6, 5.8, (196, 194, 188)),
    (-5.4, 5.6, (104, 103, 102)),
    (-5.1, 5.3, (98, 100, 106)),
    (1.8, 3.2, (128, 104, 102)),
    (1.74, 1.86, PAINT),
    (-5.0, -4.9, PAINT),
)


def _haze_share(depth_m: float) -> float:
    return 1 - math.exp(-((max(depth_m, 0) / 115) ** 2))


def _noise(height: int, width: int, seed: int) -> Floats:
    return np.random.RandomState(seed).uniform(-1, 1, (height, width)).astype(np.float32)


@cache
def _backdrop() -> NDArray[np.uint8]:
    """What does not change as the car drives on: the sky, and the strips that run along the street."""
    width, horizon = WIDTH_PX * _OVERSAMPLING, _HORIZON_ROW * _OVERSAMPLING
    backdrop = np.full((HEIGHT_PX * _OVERSAMPLING, width, 4), _GROUND, np.uint8)
    altitude = np.linspace(1, 0, horizon)[:, None, None]
    sky = _HAZE + altitude * ((104, 158, 222) - _HAZE)
    billows = sum(
        cv2.resize(_noise(3 * n, 7 * n, n), (width, horizon), interpolation=cv2.INTER_CUBIC) / n
        for n in (2, 4, 8, 16)
    )
    backdrop[:horizon, :, :3] = sky + np.clip(np.atleast_3d(billows) * 2, 0, 1) * altitude**0.5 * (248 - sky)
    bearing = ((np.arange(width) + 0.5) / _OVERSAMPLING - 0.5 - CAMERA.cx) / CAMERA.fx
    for row, pixels in enumerate(backdrop[horizon:, :, :3]):
        depth_m = CAMERA.fy * CAMERA_HEIGHT_M * _OVERSAMPLING / (row + 0.5)
        for left_m, right_m, colour in _STRIPS:
            start, stop = np.searchsorted(bearing * depth_m, (left_m, right_m))
            pixels[start:stop] = colour + _haze_share(depth_m) * (_HAZE - colour)
    return backdrop


@cache
def _grain() -> tuple[Floats, Floats, Floats, Floats]:
    """A tile of asphalt, each ground pixel's x and z in metres, and the contrast each row resolves."""
    rows, columns = np.mgrid[_HORIZON_ROW:HEIGHT_PX, :WIDTH_PX].astype(np.float32)
    z_m = CAMERA.fy * CAMERA_HEIGHT_M / (rows - CAMERA.cy)
    x_m = (columns - CAMERA.cx) * z_m / CAMERA.fx
    tile = 7 * _noise(256, 1024, 0) + 4 * cv2.resize(_noise(16, 32, 1), (1024, 256))
    return tile, x_m, np.minimum(z_m, FAR_M), np.minimum(1, 8 / z_m[:, :1])


def _project(points_m: NDArray[np.float64], x_m: float, z_m: float, scale: int) -> NDArray[np.int32]:
    """Fixed-point pixel positions, in a picture enlarged by `scale`."""
    unit = scale << _SUBPIXEL_BITS
    rays = (points_m[:, :2] + (x_m, -CAMERA_HEIGHT_M)) / np.maximum(points_m[:, 2:] + z_m, _NEAR_M)
    centre = [(c + 0.5 - 0.5 / scale) * unit + 0.5 for c in (CAMERA.cx, CAMERA.cy)]
    return np.asarray(rays * (CAMERA.fx * unit, -CAMERA.fy * unit) + centre, np.int32)


class Canvas:
    """One frame. What is drawn later hides what was drawn before, in the picture and the labels alike."""

    def __init__(self, travelled_m: float) -> None:
        self._pixels = _backdrop().copy()
        self._light = np.full((HEIGHT_PX, WIDTH_PX), _FULL_LIGHT, np.uint8)
        self._label_of_tag = [0, 0]
        self._travelled_m = travelled_m

    def draw(self, mesh: Mesh, x_m: float, z_m: float, label: int = 0) -> None:
        """Stand a mesh on the ground, `x_m` to the right of the camera and `z_m` ahead."""
        tag = _GROUND  # a mesh without a shadow lies flat, and takes the grain and shadows of the ground
        if len(mesh.shadow_m):
            shadow = _project(mesh.shadow_m, x_m, z_m, 1)
            light = _SHADOW_LIGHT + _haze_share(z_m) * (_FULL_LIGHT - _SHADOW_LIGHT)
            cv2.fillConvexPoly(self._light, shadow, (light,), cv2.LINE_8, _SUBPIXEL_BITS)
            tag = _SCENERY
        if label:
            tag = len(self._label_of_tag)
            self._label_of_tag.append(label)
        points = _project(mesh.points_m, x_m, z_m, _OVERSAMPLING)
        colours = (mesh.colours + _haze_share(z_m) * (_HAZE - mesh.colours)).tolist()
        for corners, colour, size_m in zip(mesh.slices, colours, mesh.sizes_m, strict=True):
            if size_m > z_m * _MIN_FACE_RAD:
                cv2.fillConvexPoly(self._pixels, points[corners], (*colour, tag), cv2.LINE_8, _SUBPIXEL_BITS)

    def finish(self) -> tuple[Rgb, NDArray[np.uint16]]:
        """Return the picture, with grain and shadows on the ground still in view, and the label image."""
        size = (WIDTH_PX, HEIGHT_PX)
        tags = cv2.extractChannel(cv2.resize(self._pixels, size, interpolation=cv2.INTER_NEAREST), 3)
        rgb = cv2.cvtColor(cv2.resize(self._pixels, size, interpolation=cv2.INTER_AREA), cv2.COLOR_RGBA2RGB)
        tile, x_m, z_m, contrast = _grain()
        rows = z_m * _TILE_ROWS_PER_M + self._travelled_m * _TILE_ROWS_PER_M % len(tile)
        columns = x_m * _TILE_COLUMNS_PER_M + tile.shape[1] / 2
        grain = cv2.remap(tile, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        light = cv2.convertScaleAbs(cv2.blur(self._light[_HORIZON_ROW:], (5, 3)) + grain * contrast)
        light[tags[_HORIZON_ROW:] != _GROUND] = _FULL_LIGHT
        gain = cv2.cvtColor(light, cv2.COLOR_GRAY2RGB)
        rgb[_HORIZON_ROW:] = cv2.multiply(rgb[_HORIZON_ROW:], gain, scale=1 / _FULL_LIGHT)
        mark = np.zeros((24, 110, 3), np.uint8)  # added, so that it is equally faint on any background
        cv2.putText(mark, "SYNTHETIC", (10, 14), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (44, 44, 44), 1, cv2.LINE_AA)
        rgb[-24:, :110] = cv2.add(rgb[-24:, :110], mark)
        return np.asarray(rgb, np.uint8), np.array(self._label_of_tag, np.uint16).take(
            np.asarray(tags, np.uint8)
        )
