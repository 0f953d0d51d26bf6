"""The optical flow that a still scene may show to a camera that drives and turns.

For small motions, the flow at p is rotation(p) + rate · (p − epipole), where the expansion rate is the
camera's advance over the depth at p (Longuet-Higgins and Prazdny, 1980). Depth is unknown, so a still point's
flow may lie anywhere on a line segment. Places and flows are in focal lengths, from the picture's centre.
"""

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats
from saliency_ros.simd.kernel import kernel

_Doubles = NDArray[np.float64]

_SAMPLE_STEP = 5
_ITERATIONS = 12
_NEAR_EPIPOLE = 0.02  # closer than this, the direction from the epipole means little
_ROAD_SLACK = 0.7  # the lowest rate allowed, as a multiple of the road's
_NEAREST_SLACK = 4.0  # the highest, as a multiple of the upper quartile of all rates


def still_flow(flow: Floats, texture: Floats) -> Floats:
    """Return, for each pixel's flow, the nearest that a still point could have.

    The flow leads back to the frame before, in pixels. `texture`, from 0 to 1, says how far to trust it.
    """
    height, width = texture.shape
    focal = 0.6 * max(height, width)  # 80° of view; an error here only bends the rotation's flow a little
    rows, columns = np.mgrid[2:height:_SAMPLE_STEP, 2:width:_SAMPLE_STEP].reshape(2, -1)
    x, y = (columns - width / 2) / focal, (rows - height / 2) / focal
    u, v = np.ascontiguousarray(flow[rows, columns].T, np.float64) / focal
    confidence = texture[rows, columns].astype(np.float64)

    motion = np.array([np.median(u), np.median(v), 0, 0, 0])
    for step in range(_ITERATIONS):
        # The tolerance shrinks, so that a poor start is drawn in before the outliers are shut out.
        normal, gradient = _normal_equations(
            x, y, u, v, confidence, motion, max(4 * 0.65**step, 0.25) / focal
        )
        # The damping holds the epipole where a camera at rest leaves it undefined.
        motion -= np.linalg.solve(normal + np.diag([1e-3] * 3 + [1e-3 + 1e-2 * normal[3, 3]] * 2), gradient)
        motion[3:] = np.clip(motion[3:], -1, 1)

    rates = _expansion_rates(x, y, u, v, motion)
    sign = 1.0 if np.median(rates) >= 0 else -1.0
    below = y - motion[4]
    on_road = (below > 0.05) & (np.abs(x - motion[3]) < 2 * below)
    road = max(np.median(sign * rates[on_road] / below[on_road]), 0) if on_road.any() else 0
    nearest = max(np.quantile(sign * rates, 0.75), 0)
    return _nearest_still(
        flow, focal, motion, sign, _ROAD_SLACK * float(road), _NEAREST_SLACK * float(nearest)
    )


@kernel
def _rotation_flow(x: float, y: float, motion: _Doubles) -> tuple[float, float]:
    """Return the flow that the rotation causes. `motion` is pan, tilt, roll, and the epipole's x and y."""
    pan, tilt, roll = motion[0], motion[1], motion[2]
    return pan * (1 + x * x) + tilt * x * y - roll * y, pan * x * y + tilt * (1 + y * y) + roll * x


@kernel
def _expansion_rate(x: float, y: float, u: float, v: float, motion: _Doubles) -> float:
    turn_u, turn_v = _rotation_flow(x, y, motion)
    dx, dy = x - float(motion[3]), y - float(motion[4])
    return ((u - turn_u) * dx + (v - turn_v) * dy) / (dx * dx + dy * dy + _NEAR_EPIPOLE**2)


@kernel
def _expansion_rates(x: _Doubles, y: _Doubles, u: _Doubles, v: _Doubles, motion: _Doubles) -> _Doubles:
    rates = np.empty(len(x))
    for i in range(len(x)):
        rates[i] = _expansion_rate(x[i], y[i], u[i], v[i], motion)
    return rates


@kernel
def _normal_equations(
    x: _Doubles,
    y: _Doubles,
    u: _Doubles,
    v: _Doubles,
    confidence: _Doubles,
    motion: _Doubles,
    tolerance: float,
) -> tuple[_Doubles, _Doubles]:
    """One Gauss-Newton step on the flow across the epipolar lines, under Geman and McClure's loss."""
    normal, gradient, jacobian = np.zeros((5, 5)), np.zeros(5), np.empty(5)
    for i in range(len(x)):
        turn_u, turn_v = _rotation_flow(x[i], y[i], motion)
        du, dv, dx, dy = u[i] - turn_u, v[i] - turn_v, x[i] - motion[3], y[i] - motion[4]
        length = np.sqrt(dx * dx + dy * dy + _NEAR_EPIPOLE**2)
        nx, ny = dy / length, -dx / length
        error, rate = du * nx + dv * ny, (du * dx + dv * dy) / length**2
        jacobian[0] = -(1 + x[i] * x[i]) * nx - x[i] * y[i] * ny
        jacobian[1] = -x[i] * y[i] * nx - (1 + y[i] * y[i]) * ny
        jacobian[2] = y[i] * nx - x[i] * ny
        jacobian[3], jacobian[4] = rate * nx, rate * ny
        weight = confidence[i] / (1 + (error / tolerance) ** 2) ** 2
        for row in range(5):
            gradient[row] += weight * jacobian[row] * error
            for column in range(5):
                normal[row, column] += weight * jacobian[row] * jacobian[column]
    return normal, gradient


@kernel
def _nearest_still(
    flow: Floats, focal: float, motion: _Doubles, sign: float, road: float, nearest: float
) -> Floats:
    """Limit each rate to between that of the road, which hides all that is farther, and of near things.

    The lower bound is what shows a vehicle ahead, which moves along its epipolar line.
    """
    height, width, _ = flow.shape
    still, unit = np.empty_like(flow), 1 / focal
    for row in range(height):
        y = (row - height / 2) * unit
        lowest = road * max(y - motion[4], 0.0)
        highest = max(nearest, 2 * lowest)
        for column in range(width):
            x = (column - width / 2) * unit
            rate = _expansion_rate(x, y, flow[row, column, 0] * unit, flow[row, column, 1] * unit, motion)
            rate = sign * min(max(sign * rate, lowest), highest)
            turn_u, turn_v = _rotation_flow(x, y, motion)
            still[row, column, 0] = (turn_u + rate * (x - motion[3])) * focal
            still[row, column, 1] = (turn_v + rate * (y - motion[4])) * focal
    return still
