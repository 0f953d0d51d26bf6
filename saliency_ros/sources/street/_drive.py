"""Where everything is in each frame of the drive."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb
from saliency_ros.labels import KITTI
from saliency_ros.sources.street import _road_users as users
from saliency_ros.sources.street import _scenery as scenery
from saliency_ros.sources.street._canvas import FAR_M, Canvas

FRAME_COUNT = 40
FRAME_PERIOD_NS = 100_000_000

_SPEED_M_S = 8.0
_VARIANTS = 30  # looks and instance numbers repeat after this many in a row, long after they left the view
_CLASS_IDS = {name: class_id for class_id, name in KITTI.classes.items()}


def _row(first_m: float, spacing_m: float, far_m: float = FAR_M) -> Iterator[tuple[int, float]]:
    """Variant and distance of the things in view from an endless, evenly spaced row, farthest first."""
    behind_m = -11.0  # a bus that starts here has passed
    for n in range(
        math.floor((far_m - first_m) / spacing_m), math.floor((behind_m - first_m) / spacing_m), -1
    ):
        yield n % _VARIANTS, first_m + n * spacing_m


def _label(class_name: str, row: int, variant: int) -> int:
    return _CLASS_IDS[class_name] * KITTI.base + KITTI.first_instance + row * _VARIANTS + variant


def _draw_roadside(canvas: Canvas, side: int, index: int, time_s: float) -> None:
    travelled_m = _SPEED_M_S * time_s
    for variant, z_m in _row(4 * side - travelled_m, scenery.BUILDING_LENGTH_M):
        canvas.draw(scenery.building(variant, side), 10.5 * side, z_m)
    for row, (x_m, speed_m_s, spacing_m) in enumerate(((8.6, 1.3, 19), (7.0, -1.3, 23))):
        for variant, z_m in _row(21 + 3 * side + row - travelled_m + speed_m_s * time_s, spacing_m, 80):
            walker = users.person(
                (variant + row + side) % _VARIANTS, (index + 5 * variant) % users.STRIDE_POSES
            )
            canvas.draw(walker, x_m * side, z_m, _label("person", 2 * row + (side > 0), variant))
    for variant, z_m in _row(4 + 2 * side - travelled_m, 11, 120):
        canvas.draw(scenery.street_furniture(variant, side), 6.1 * side, z_m)


def _draw_traffic(canvas: Canvas, index: int, time_s: float) -> None:
    travelled_m = _SPEED_M_S * time_s
    for variant, z_m in _row(15 - travelled_m - 7 * time_s, 24):
        if variant % 3 == 1:
            is_bus = variant % 2 == 1
            label = _label("bus" if is_bus else "truck", 0, variant)
            canvas.draw(users.heavy_vehicle(is_bus=is_bus), -3.4, z_m, label)
        else:
            canvas.draw(users.car(variant + 2, -1), -3.4, z_m, _label("car", 0, variant))
    for variant, z_m in _row(9 - travelled_m, 12, 110):
        if variant % 3 != 1:  # free bays leave the pavement in view
            canvas.draw(users.car(variant + 4, 1), 4.35, z_m, _label("car", 1, variant))
    for variant, z_m in _row(17 - travelled_m + 5.6 * time_s, 70):
        rider = users.person(variant + 1, index % users.STRIDE_POSES, riding=True)
        canvas.draw(users.bicycle(), 2.5, z_m, _label("bicycle", 0, variant))
        canvas.draw(rider, 2.5, z_m, _label("rider", 0, variant))
    canvas.draw(
        users.car(0, 1), 0.2 * math.sin(0.7 * time_s), 15 + 3 * math.cos(0.6 * time_s), _label("car", 2, 0)
    )


def draw_frame(index: int) -> tuple[Rgb, NDArray[np.uint16]]:
    """Return a frame's picture and its labels in the KITTI coding. The street goes on past `FRAME_COUNT`."""
    time_s = index * FRAME_PERIOD_NS / 1e9
    canvas = Canvas(_SPEED_M_S * time_s)
    for _, z_m in _row(-_SPEED_M_S * time_s, 6, 70):
        canvas.draw(scenery.ground_marks(), 0, z_m)
    # A line of sight only ever moves away from the camera's lane, so painting the rows from the outside
    # inwards, each from far to near, gets every occlusion right.
    for side in (-1, 1):
        _draw_roadside(canvas, side, index, time_s)
    _draw_traffic(canvas, index, time_s)
    return canvas.finish()
