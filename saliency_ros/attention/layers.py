"""Masks that may overlap, as label images in which none does."""

import dataclasses
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Shape
from saliency_ros.attention.objects import check_object_count
from saliency_ros.frame import Detection, Patch


def paint_layers(detections: Sequence[Detection], shape: Shape) -> list[NDArray[np.uint16]]:
    """Return one or more images; detection i is i + 1 in the first that has room for it.

    A detection without a mask is in none.
    """
    layers = [np.zeros(shape, np.uint16)]
    for number, detection in enumerate(detections, start=1):
        if patch := detection.mask:
            height, width = patch.pixels.shape
            window = np.s_[patch.top : patch.top + height, patch.left : patch.left + width]
            layer = next((layer for layer in layers if not layer[window][patch.pixels].any()), None)
            if layer is None:
                layers.append(layer := np.zeros(shape, np.uint16))
            layer[window][patch.pixels] = number
    return layers


def with_mask(detection: Detection, number: int, layers: Sequence[NDArray[np.uint16]]) -> Detection:
    """Return the detection with the mask that `paint_layers` painted inside its box."""
    box = detection.box
    top, left = round(box.center_y - box.height / 2), round(box.center_x - box.width / 2)
    window = np.s_[top : top + round(box.height), left : left + round(box.width)]
    pixels = np.logical_or.reduce([layer[window] == number for layer in layers])
    return dataclasses.replace(detection, mask=Patch(top, left, pixels))


def connected_patches(mask: NDArray[np.uint8]) -> list[Patch]:
    """Return the 8-connected regions of a mask, from the top down."""
    count, labels, statistics, _ = cv2.connectedComponentsWithStats(mask)
    check_object_count(count - 1)
    boxes = sorted((y, x, h, w, label) for label, (x, y, w, h, _) in enumerate(statistics.tolist()) if label)
    return [Patch(y, x, labels[y : y + h, x : x + w] == label) for y, x, h, w, label in boxes]
