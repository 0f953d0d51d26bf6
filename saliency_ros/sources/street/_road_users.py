"""Everything labelled: cars, buses, trucks, people and bicycles. A vehicle's near end is at z = 0."""

import math
from functools import cache

from saliency_ros.sources.street._mesh import Colour, Face, Mesh, Point, disc, flank, flat, front, rod, shade

STRIDE_POSES = 12

_PAINTS = (
    (182, 44, 42),
    (226, 228, 230),
    (48, 88, 156),
    (70, 76, 84),
    (164, 170, 178),
    (52, 116, 104),
    (214, 160, 58),
)
_JACKETS = ((200, 68, 54), (52, 98, 168), (226, 182, 62), (66, 72, 84), (70, 134, 98))
_TROUSERS = ((46, 58, 88), (48, 46, 48), (112, 98, 82))
_SKINS = ((230, 186, 154), (184, 132, 98), (124, 86, 64))
_GLASS, _RUBBER, _CHROME = (50, 66, 84), (28, 28, 31), (176, 180, 186)
_HEADLIGHT, _TAIL_LIGHT = (252, 248, 222), (240, 60, 44)


def _tyres(half_width: float, radius: float, z: float) -> list[Face]:
    spans = ((-half_width, 0.26 - half_width), (half_width - 0.26, half_width))
    return [front(_RUBBER, span, (0, 2 * radius), z) for span in spans]


def _wheels(x: float, radius: float, *axles: float) -> list[Face]:
    parts = ((_RUBBER, radius), (_CHROME, 0.58 * radius))
    return [disc(colour, (x, radius, z), (0, r, r)) for z in axles for colour, r in parts]


def _bumper_and_lights(half_width: float, y: float, *, oncoming: bool) -> list[Face]:
    light, outer = _HEADLIGHT if oncoming else _TAIL_LIGHT, half_width - 0.06
    faces = [front((44, 46, 50), (-half_width, half_width), (0.24, 0.42), 0)]
    for sign in (-1, 1):
        faces.append(front((60, 36, 38), (sign * outer, sign * (outer - 0.42)), (y - 0.02, y + 0.16), 0))
        faces.append(front(light, (sign * outer, sign * (outer - 0.39)), (y, y + 0.14), 0))
    if oncoming:
        faces.append(front(_RUBBER, (0.5 - outer, outer - 0.5), (y - 0.04, y + 0.12), 0))
    return [*faces, front((232, 232, 224), (-0.25, 0.25), (0.45, 0.56), 0)]


@cache
def car(variant: int, side: int) -> Mesh:
    """On the left of the street it shows its front, elsewhere its rear."""
    paint, half, length, waist, roof = (
        _PAINTS[variant % len(_PAINTS)],
        0.88,
        4.3,
        0.98,
        1.44 + variant % 3 * 0.06,
    )
    cabin = (1.1, 1.8, 3.4, 4.0) if side < 0 else (0.3, 0.9, 2.5, 3.2)  # foot, top, top and foot, along z

    def on_cabin(across: float, along: float, up: float) -> Point:
        near, far = cabin[0] + up * (cabin[1] - cabin[0]), cabin[3] + up * (cabin[2] - cabin[3])
        return across * (half - 0.05 - 0.19 * up), waist + up * (roof - waist), near + along * (far - near)

    def side_pane(start: float, stop: float, low: float, high: float) -> list[Point]:
        return [on_cabin(-1, *at) for at in ((start, low), (stop, low), (stop, high), (start, high))]

    def end_pane(width: float, low: float, high: float) -> list[Point]:
        return [on_cabin(x, 0, up) for x, up in ((-width, low), (width, low), (width, high), (-width, high))]

    profile = ((0.24, 0), (0.86, 0), (waist, cabin[0]), (waist, cabin[3]), (0.82, length), (0.24, length))
    lid = [(-half, 0.86, 0), (half, 0.86, 0), (half, waist, cabin[0]), (-half, waist, cabin[0])]
    faces = [
        *_tyres(half - 0.02, 0.33, 0.7),
        *(
            front(shade(paint, 0.6), (x - 0.1, x + 0.1), (1.0, 1.12), 1.5 if side < 0 else 2.8)
            for x in (0.93, -0.93)
        ),
        flat(shade(paint, 1.1), (-half, half), waist, (cabin[0], cabin[3])),
        (shade(paint, 0.78), [(-half, y, z) for y, z in profile]),
        *_wheels(-half, 0.33, 3.45, 0.85),
        (shade(paint, 0.84), side_pane(0, 1, 0, 1)),
        (_GLASS, side_pane(0.08, 0.47, 0.1, 0.87)),
        (_GLASS, side_pane(0.53, 0.93, 0.1, 0.87)),
        (shade(paint, 1.2), [on_cabin(x, along, 1) for x, along in ((-1, 0), (1, 0), (1, 1), (-1, 1))]),
        (paint, end_pane(1, 0, 1)),
        (_GLASS, end_pane(0.89, 0.1, 0.88)),
        (shade(_GLASS, 1.45), end_pane(0.89, 0.62, 0.88)),
        (shade(paint, 1.16), lid),
        front(shade(paint, 0.92), (-half, half), (0.24, 0.86), 0),
        *_bumper_and_lights(half, 0.67, oncoming=side < 0),
    ]
    return Mesh(faces, side)


@cache
def heavy_vehicle(*, is_bus: bool) -> Mesh:
    """An oncoming bus or box truck."""
    paint, half = (228, 180, 54) if is_bus else (62, 108, 168), 1.2
    height, length = (3.0, 10.5) if is_bus else (2.5, 1.9)
    faces = _tyres(half, 0.48, 1.0)
    if not is_bus:
        faces += [flank(_RUBBER, -1.1, (0.45, 1), (1, 7)), flank((196, 198, 200), -1.25, (1, 3.4), (2, 7.5))]
        faces.append(front((228, 228, 226), (-1.25, 1.25), (1, 3.4), 2))
    faces.append(flank(shade(paint, 0.84), -half, (0.3, height), (0, length)))
    faces += [
        flank(_GLASS, -half, (1.45, height - 0.35), (n * 1.7 + 0.2, n * 1.7 + 1.7))
        for n in range(6 if is_bus else 1)
    ]
    faces += [
        *_wheels(-half, 0.48, 8.2 if is_bus else 5.9, 1.2),
        front(paint, (-half, half), (0.3, height), 0),
        front(_GLASS, (-1.08, 1.08), (1.3, height - 0.2), 0),
        front(shade(_GLASS, 1.45), (-1.08, 1.08), (height - 0.55, height - 0.2), 0),
        *_bumper_and_lights(half, 0.72, oncoming=True),
    ]
    return Mesh(faces, -1)


def _limb(upper: Colour, lower: Colour, tip: Colour, joints: list[Point], radius: float) -> list[Face]:
    return [
        rod(upper, joints[0], joints[1], radius),
        disc(upper, joints[1], (radius, radius, 0), 6),
        rod(lower, joints[1], joints[2], 0.8 * radius),
        disc(tip, joints[2], (radius, 0.055, 0), 6),
    ]


@cache
def person(variant: int, pose: int, *, riding: bool = False) -> Mesh:
    """Someone walking or pedalling, at one of `STRIDE_POSES` moments of a stride."""
    jacket, trousers, skin = _JACKETS[variant % 5], _TROUSERS[variant % 3], _SKINS[variant // 2 % 3]
    lean, faces = 0.35 * riding, []
    for sign in (1, -1):
        phase = math.tau * pose / STRIDE_POSES
        swing, lift = sign * math.sin(phase), sign * math.cos(phase)
        if riding:
            leg = [(0.17, 0.72 + 0.12 * lift, 0.35), (0.15, 0.32 + 0.16 * lift, 0.2 + 0.16 * swing)]
            arm = [(0.28, 1.2, 0.55), (0.28, 1.05, 0.8)]
        else:
            leg = [(0.1, 0.5, 0.22 * swing + 0.05), (0.1, 0.055 + 0.12 * max(lift, 0), 0.4 * swing)]
            arm = [(0.26, 1.15, -0.14 * swing), (0.26, 0.88 + 0.06 * abs(swing), -0.32 * swing)]
        leg, arm = (
            [(sign * x, y, z) for x, y, z in j] for j in ([(0.09, 0.96, 0), *leg], [(0.18, 1.44, lean), *arm])
        )
        faces += _limb(trousers, trousers, _RUBBER, leg, 0.08)
        faces += _limb(shade(jacket, 0.82), shade(jacket, 0.82), skin, arm, 0.05)
    torso = ((0.18, 0.9, 0), (0.21, 1.42, lean), (0.08, 1.5, lean))
    faces += [
        front(shade(skin, 0.85), (-0.045, 0.045), (1.3, 1.6), lean),
        (jacket, [*torso, *((-x, y, z) for x, y, z in reversed(torso))]),
        disc((232, 232, 228) if riding else (58, 44, 36), (0, 1.67, lean), (0.108, 0.115, 0)),
        disc(skin, (0, 1.58 if riding else 1.62, lean), (0.08, 0.04 if riding else 0.09, 0)),
    ]
    return Mesh(faces, 1)


@cache
def bicycle() -> Mesh:
    """Seen from behind, with the saddle at z = 0."""
    frame = (40, 130, 140)
    faces = [rod(_RUBBER, (-0.3, 1.04, 0.8), (0.3, 1.04, 0.8), 0.02)]
    for z in (0.9, -0.25):
        rim = disc(_RUBBER, (0, 0.35, z), (0, 0.33, 0.33))[1]
        faces += [
            (_RUBBER, [(-0.025, *a[1:]), (0.025, *a[1:]), (0.025, *b[1:]), (-0.025, *b[1:])])
            for a, b in zip(rim, [*rim[1:], rim[0]], strict=True)
        ]
        faces.append(rod(frame, (0, 0.35, z), (0, 1.0, 0.75 * max(z, 0)), 0.025))
    faces += [rod(frame, (0, 0.32, 0.2), end, 0.025) for end in ((0, 0.9, 0.75), (0, 0.9, 0))]
    return Mesh([*faces, disc(_TAIL_LIGHT, (0, 0.76, -0.3), (0.05, 0.05, 0))], 1)
