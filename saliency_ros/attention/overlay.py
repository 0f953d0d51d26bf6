"""A map as people can read it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map, Rgb

_INFERNO_RGB = np.ascontiguousarray(
    cv2.applyColorMap(np.arange(256, dtype=np.uint8)[:, None], cv2.COLORMAP_INFERNO)[..., ::-1]
)


def to_mono8(saliency: Map) -> NDArray[np.uint8]:
    """Return round(255 S)."""
    return np.asarray(cv2.convertScaleAbs(saliency, alpha=255), np.uint8)


def overlay(rgb: Rgb, saliency: Map) -> Rgb:
    """Return the picture with the map blended in, from dark (0) to yellow (1)."""
    colours = cv2.applyColorMap(to_mono8(saliency), _INFERNO_RGB)
    return np.asarray(cv2.addWeighted(rgb, 0.5, colours, 0.5, 0), np.uint8)
