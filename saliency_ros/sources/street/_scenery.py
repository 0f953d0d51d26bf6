"""Everything unlabelled: buildings, trees, lamp posts, signs and the marks on the ground."""

from functools import cache

from saliency_ros.sources.street._canvas import PAINT
from saliency_ros.sources.street._mesh import Face, Mesh, disc, flank, flat, front, rod, shade

BUILDING_LENGTH_M = 15.0

_WALLS = ((214, 196, 166), (176, 122, 102), (222, 216, 204), (158, 168, 176), (204, 168, 126))
_AWNINGS = ((84, 116, 104), (140, 84, 78), (86, 104, 134))
_STEEL = (84, 90, 96)


@cache
def building(variant: int, side: int) -> Mesh:
    storeys = 2 + (variant * 5 + side) % 7 % 3
    height, length = 3.0 * storeys + 0.9, BUILDING_LENGTH_M - variant % 2 * 3
    end = _WALLS[(variant * 2 + side) % len(_WALLS)]
    wall = shade(end, 1.05 if side > 0 else 0.76)
    faces = [
        front(shade(end, 0.9), (0, 10), (0, height), 0),
        flank(wall, 0, (0, height), (0, length)),
        flank(shade(wall, 0.72), 0, (0, 0.5), (0, length)),
        flank(shade(wall, 0.88), 0, (3.2, 3.4), (0, length)),
        flank(shade(wall, 0.62), -0.15, (height - 0.3, height), (-0.1, length)),
        front(shade(end, 0.62), (-0.15, 10), (height - 0.3, height), -0.1),
    ]
    for bay in range(int(length) // 3):
        z = 3 * bay + 0.8
        faces.append(flank((72, 82, 94), 0, (0 if bay == 1 else 0.8, 2.6), (z - 0.3, z + 1.8)))
        for storey in range(1, storeys):
            glass = shade((92, 114, 138), 0.8 + (bay * 3 + storey * 2 + variant) % 5 / 10)
            faces.append(flank(glass, 0, (3 * storey + 1.0, 3 * storey + 2.6), (z, z + 1.4)))
    faces += [front((92, 110, 130), (1.2, 2.4), (3 * n + 1.0, 3 * n + 2.6), 0) for n in range(1, storeys)]
    if variant % 3 != 1:
        awning = [(0, 3.1, 0.4), (0, 3.1, 5.8), (-0.9, 2.55, 5.8), (-0.9, 2.55, 0.4)]
        faces.append((_AWNINGS[variant // 2 % 3], awning))
    return Mesh(faces, side, shadow_above_m=-1)  # the shadow starts at the foot of the wall


def _tree(variant: int, side: int) -> Mesh:
    leaves, y = (76 + variant % 3 * 9, 120, 68), 4.3 + variant % 5 * 0.15
    faces = [rod((98, 80, 64), (0, 0, 0), (0.08, y, 0), 0.12)]
    for n, (x, dy, z, radius) in enumerate(
        (
            (0.7, -0.4, 1.4, 1.1),
            (0, 0.3, 0.3, 1.4),
            (-0.8, -0.4, 0, 1.0),
            (0.3, -0.3, -0.8, 0.9),
            (-0.4, 0.7, -1.2, 0.8),
        )
    ):
        faces.append(
            disc(shade(leaves, 0.74 + 0.11 * n), (x * side, y + dy, z), (radius, radius, 0), 7 + n % 3)
        )
    return Mesh(faces, side, shadow_above_m=2.0)


@cache
def street_furniture(variant: int, side: int) -> Mesh:
    """Trees, with a lamp post or a sign between each two."""
    if variant % 2 == (side > 0):
        return _tree(variant, side)
    faces: list[Face]
    if variant % 3 == 2:
        rim, centre = ((190, 56, 52), (236, 236, 232)) if side > 0 else ((236, 236, 232), (48, 96, 172))
        faces = [
            front(_STEEL, (-0.035, 0.035), (0, 2.6), 0),
            disc(rim, (0, 2.7, 0), (0.36, 0.36, 0), 16),
            disc(centre, (0, 2.7, 0), (0.27, 0.27, 0), 16),
        ]
    else:
        faces = [
            front(_STEEL, (-0.055, 0.055), (0, 6), 0),
            rod(_STEEL, (0, 5.97, 0), (-1.3, 6.4, 0), 0.04),
            disc((176, 180, 182), (-1.5, 6.38, 0), (0.36, 0.1, 0)),
        ]
    return Mesh(faces, side)


@cache
def ground_marks() -> Mesh:
    """Six metres of street: a dash of the centre line, a parking bay's end, and joints in the pavements."""
    faces = [flat(PAINT, (-1.82, -1.68), 0, (0, 3)), flat((176, 176, 174), (3.3, 5.3), 0, (0, 0.1))]
    faces += [
        flat((150, 146, 139), x, 0, (z, z + 0.04)) for x in ((-10.5, -5.4), (5.6, 10.5)) for z in (0, 2, 4)
    ]
    return Mesh(faces, 1)
