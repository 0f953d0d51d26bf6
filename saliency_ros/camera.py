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
