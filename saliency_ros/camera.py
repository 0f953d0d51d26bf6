"""A camera's calibration."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Camera:
    """Pinhole intrinsics of the rectified picture, in pixels."""

    fx: float
    fy: float
    cx: float
    cy: float
