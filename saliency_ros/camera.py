"""A camera's calibration."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Camera:
    """Pinhole intrinsics in pixels. `recorded` has the fields of the CameraInfo that gave them, if any."""

    fx: float
    fy: float
    cx: float
    cy: float
    recorded: dict[str, Any] | None = field(default=None, compare=False, repr=False)


def known_horizon(camera: Camera | None, height: int, stated: float = -1) -> float | None:
    """Return the horizon as a share of the height: `stated` if not negative, else a level camera's."""
    if stated >= 0:
        return stated
    return camera.cy / height if camera and 0 < camera.cy < height else None
