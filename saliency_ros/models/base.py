"""What every model has in common: checked input, and zeros for a featureless frame."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from saliency_ros.arrays import Map, Rgb, check_frame_size, read_only
from saliency_ros.camera import Camera
from saliency_ros.errors import FrameError


class Model(ABC):
    """A saliency model. Subclasses are dataclasses whose fields are declared with `setting`."""

    looks_at_picture: ClassVar[bool] = True

    def __call__(self, rgb: Rgb, *, stamp_ns: int | None = None, camera: Camera | None = None) -> Map:  # noqa: ARG002
        """Return a new float32 map in [0, 1], of the size of the RGB uint8 picture."""
        rgb = checked_rgb(rgb)
        if self.looks_at_picture and is_uniform(rgb):
            return np.zeros(rgb.shape[:2], np.float32)
        return self.compute_for(rgb, camera)

    @property
    def history_frames(self) -> int:
        """On how many earlier frames a map depends. If on any, calls must come in order, one at a time."""
        return 0

    def reset(self) -> None:  # noqa: B027 (only temporal models have anything to clear)
        """Forget earlier frames."""

    def was_fitted_on(self, rgb: Rgb) -> bool:  # noqa: ARG002
        """Whether the model's weights were fitted on this picture."""
        return False

    def compute_for(self, rgb: Rgb, camera: Camera | None) -> Map:  # noqa: ARG002
        """Do as `compute` does. A model that uses the calibration overrides this."""
        return self.compute(rgb)

    @abstractmethod
    def compute(self, rgb: Rgb) -> Map:
        """Return the map of a picture that is contiguous, read-only and not uniform."""


def is_uniform(rgb: Rgb) -> bool:
    """Whether all pixels have one colour."""
    flat = rgb.reshape(-1)
    middle = len(flat) // 6 * 3
    probe = flat[middle : middle + 192].tobytes()  # settles nearly every real frame
    return probe[3:] == probe[:-3] and bool(np.array_equal(flat[3:], flat[:-3]))


def checked_rgb(rgb: object) -> Rgb:
    """Return a valid picture as a contiguous, read-only view."""
    if not isinstance(rgb, np.ndarray) or rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3:
        found = f"{rgb.dtype} of shape {rgb.shape}" if isinstance(rgb, np.ndarray) else type(rgb).__name__
        raise FrameError(f"a picture must be an RGB uint8 array of shape (H, W, 3), not {found}")
    check_frame_size(rgb.shape[0], rgb.shape[1])
    return read_only(rgb)
