"""COCO's polygons and run lengths, which MOTS and YOLO use too."""

import warnings
from typing import Any

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.errors import FrameError
from saliency_ros.frame import Patch

warnings.filterwarnings("ignore", "__array__ implementation", DeprecationWarning, "pycocotools")


def decode_mask(segmentation: Any, shape: Shape) -> Patch:
    """Return the mask of a list of polygons, or of run lengths with `size` and `counts`."""
    from pycocotools import mask as coco

    height, width = shape
    try:
        if isinstance(segmentation, list):
            # Far outside the frame, a corner would make pycocotools allocate without bound.
            reach = 4 * max(shape)
            if not all(abs(value) <= reach for polygon in segmentation for value in polygon):
                raise FrameError("a polygon lies far outside the picture")
            polygons = [polygon for polygon in segmentation if len(polygon) >= 6]
            if not polygons:
                return Patch.of(np.zeros((0, 0), np.bool_))
            runs = coco.merge(coco.frPyObjects(polygons, height, width))
        elif tuple(segmentation["size"]) != shape:
            mask_height, mask_width = segmentation["size"]
            raise FrameError(f"a mask is {mask_width}x{mask_height}, but the picture is {width}x{height}")
        elif isinstance(segmentation["counts"], list):
            runs = coco.frPyObjects(segmentation, height, width)
        else:
            runs = segmentation
        return Patch.of(coco.decode(runs).view(np.bool_))
    except FrameError:
        raise
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise FrameError(f"a mask is malformed: {error!r}") from error
