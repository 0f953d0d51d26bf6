"""Uniform noise, the control for chance."""

import zlib
from dataclasses import dataclass

import numpy as np

from saliency_ros.arrays import Map
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.settings import setting


@dataclass(frozen=True, kw_only=True)
class Random(Model):
    """The control of Duthon, Quinton and Colomb (RFIA 2016).

    The picture's bytes seed the noise, so that a frame gets the same map in any order of work.
    """

    zeros_if_uniform = False

    seed: int = setting(0, "Another seed gives other noise.", limits=(0, 2**31 - 1))

    def compute(self, image: CameraImage) -> Map:
        generator = np.random.default_rng([self.seed, zlib.crc32(image.rgb.data)])
        return generator.random(image.rgb.shape[:2], np.float32)
