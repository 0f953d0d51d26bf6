"""Parts of the frame, such as bonnet and sky, that are never salient."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from saliency_ros.arrays import Map, Mask, Shape
from saliency_ros.errors import FrameError, SettingError
from saliency_ros.paths import user_path
from saliency_ros.pictures import read_picture, stored_to_rgb


class IgnoreMask:
    """The white pixels of a picture, stretched to the frame, and margins given as shares of its sides."""

    def __init__(self, picture: str, *, top: float, bottom: float, left: float, right: float) -> None:
        if top + bottom >= 1 or left + right >= 1:
            raise SettingError("opposite ignore margins must add up to less than 1")
        self._margins = (top, bottom, left, right)
        self._picture = _read_mask(user_path(picture)) if picture else None
        self._stretched = lru_cache(maxsize=2)(self._stretch)

    def apply(self, saliency: Map) -> None:
        """Set the ignored pixels to 0, in place."""
        height, width = saliency.shape
        top, bottom, left, right = self._margins
        saliency[: round(top * height)] = saliency[height - round(bottom * height) :] = 0
        saliency[:, : round(left * width)] = saliency[:, width - round(right * width) :] = 0
        if self._picture is not None:
            np.copyto(saliency, np.float32(0), where=self._stretched((height, width)))

    def _stretch(self, shape: Shape) -> Mask:
        assert self._picture is not None
        return (
            cv2.resize(self._picture.view(np.uint8), shape[::-1], interpolation=cv2.INTER_NEAREST_EXACT) > 0
        )


def _read_mask(path: Path) -> Mask:
    try:
        samples = read_picture(path)
        brightness = stored_to_rgb(samples).max(axis=2) if samples.ndim == 3 else samples
    except FrameError as error:
        raise SettingError(f"ignore_mask: {error}") from error
    # Relative to the brightest pixel, so that masks of 0 and 1, and JPEG's noise, both come out right.
    ignored: Mask = brightness > brightness.max() / 2
    if samples.ndim == 3 and samples.shape[2] == 4:
        ignored &= samples[..., 3] > 0
    if ignored.all():
        raise SettingError(f"ignore_mask: {path} would hide everything; paint the parts to keep black")
    return ignored
