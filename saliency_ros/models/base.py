"""What every model has in common: checked input, and zeros for a featureless frame."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple, final

import numpy as np

from saliency_ros.arrays import Map, Rgb, check_frame_size, read_only
from saliency_ros.camera import Camera
from saliency_ros.errors import FrameError


class CameraImage(NamedTuple):
    """A picture that is checked, contiguous and read-only, with its time and calibration where known."""

    rgb: Rgb
    stamp_ns: int | None = None
    camera: Camera | None = None


class Model(ABC):
    """A saliency model. Subclasses implement `compute`, and declare settings as dataclass fields."""

    # If true, a picture of one colour gives zeros and never reaches `compute`.
    zeros_if_uniform: ClassVar[bool] = True

    @final
    def __call__(self, rgb: Rgb, *, stamp_ns: int | None = None, camera: Camera | None = None) -> Map:
        """Return a new float32 map in [0, 1], of the size of the RGB uint8 picture."""
        rgb = checked_rgb(rgb)
        if self.zeros_if_uniform and is_uniform(rgb):
            return np.zeros(rgb.shape[:2], np.float32)
        return self.compute(CameraImage(rgb, stamp_ns, camera))

    @property
    def history_frames(self) -> int:
        """On how many earlier frames a map depends. If on any, calls must come in order, one at a time."""
        return 0

    def reset(self) -> None:  # noqa: B027 (only temporal models have anything to clear)
        """Forget earlier frames."""

    def was_fitted_on(self, rgb: Rgb) -> bool:  # noqa: ARG002
        """Whether the model's weights were fitted on this picture."""
        return False

    @abstractmethod
    def compute(self, image: CameraImage) -> Map:
        """Return a new map of the picture. Callers call the model itself, which checks the picture first."""


def is_uniform(rgb: Rgb) -> bool:
    """Whether all pixels have one colour."""
    flat = rgb.reshape(-1)
    middle = len(flat) // 6 * 3
    probe = flat[middle : middle + 192].tobytes()  # 64 pixels, which differ in nearly every real frame
    return probe[3:] == probe[:-3] and bool(np.array_equal(flat[3:], flat[:-3]))


def checked_rgb(rgb: object) -> Rgb:
    """Return a valid picture as a contiguous, read-only view."""
    if not isinstance(rgb, np.ndarray) or rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3:
        found = f"{rgb.dtype} of shape {rgb.shape}" if isinstance(rgb, np.ndarray) else type(rgb).__name__
        raise FrameError(f"a picture must be an RGB uint8 array of shape (H, W, 3), not {found}")
    check_frame_size(rgb.shape[0], rgb.shape[1])
    return read_only(rgb)
