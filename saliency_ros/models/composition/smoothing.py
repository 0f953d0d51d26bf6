"""Temporal smoothing."""

import numpy as np

from saliency_ros.arrays import Map
from saliency_ros.models.base import CameraImage, Model, is_uniform
from saliency_ros.models.composition.wrapper import Wrapper
from saliency_ros.models.recent import Recent


class Smoothed(Wrapper):
    """The mean of the last maps.

    It is summed afresh for each frame: a running sum, or an exponential mean, would carry traces of all
    earlier frames, and the rows would depend on where a run was split.
    """

    def __init__(self, model: Model, frames: int) -> None:
        self.parts, self._frames = (model,), frames
        self._recent: Recent[Map] = Recent(frames)

    def compute(self, image: CameraImage) -> Map:
        rgb = image.rgb
        newest = self.parts[0](rgb, stamp_ns=image.stamp_ns, camera=image.camera)
        maps = self._recent.add(newest, (rgb.shape[0], rgb.shape[1]), image.stamp_ns)
        total = newest.copy()
        if is_uniform(rgb):  # earlier maps must not show through when the camera is blinded
            return total
        for earlier in maps[:-1]:
            total += earlier
        total /= np.float32(len(maps))
        return total

    @property
    def history_frames(self) -> int:
        return super().history_frames + self._frames - 1

    def reset(self) -> None:
        super().reset()
        self._recent.clear()
