"""COCO's polygons and run lengths, which MOTS and YOLO use too."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Shape
from saliency_ros.errors import FrameError
from saliency_ros.frame import Patch

_EMPTY = Patch.of(np.zeros((0, 0), np.bool_))
# In a string of run lengths, each character holds five bits of a number, the lowest first.
_FIRST_CHARACTER, _BITS, _NEGATIVE, _CONTINUED = ord("0"), 5, 0x10, 0x20
_MAX_CHARACTERS = 7


def decode_mask(segmentation: Any, shape: Shape) -> Patch:
    """Return the mask of a list of polygons, or of run lengths with `size` and `counts`."""
    try:
        if isinstance(segmentation, list):
            return _from_polygons(segmentation, shape)
        if not segmentation["counts"]:
            return _EMPTY
        height, width = map(int, segmentation["size"])
        if (height, width) != shape:
            raise FrameError(f"a mask is {width}x{height}, but the picture is {shape[1]}x{shape[0]}")
        return _from_run_lengths(segmentation["counts"], shape)
    except FrameError:
        raise
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise FrameError(f"a mask is malformed: {error!r}") from error


def _from_polygons(polygons: list[Any], shape: Shape) -> Patch:
    from pycocotools import mask as coco

    reach = 4 * max(shape)  # farther out, a corner would make pycocotools allocate without bound
    if not all(abs(value) <= reach for polygon in polygons for value in polygon):
        raise FrameError("a polygon lies far outside the picture")
    if any(len(polygon) % 2 for polygon in polygons):
        raise FrameError("a polygon has an odd number of coordinates")
    if len(polygons) > 2 and all(len(polygon) == 2 for polygon in polygons):
        raise FrameError("a polygon must be one list [x1, y1, x2, y2, ...], not a list of points")
    if not (areas := [polygon for polygon in polygons if len(polygon) >= 6]):
        return _EMPTY
    return _from_run_lengths(coco.merge(coco.frPyObjects(areas, *shape))["counts"].decode(), shape)


def _from_run_lengths(counts: str | list[Any], shape: Shape) -> Patch:
    """The runs go down the columns, and begin with background. pycocotools does not check their sum."""
    height, width = shape
    given = _unpack(counts) if isinstance(counts, str) else np.array(counts, np.float64)
    if given.ndim != 1 or given.min() < 0 or not np.array_equal(given, np.floor(given)):
        raise FrameError("a mask is malformed: its run lengths are not all counts of pixels")
    if (total := given.sum(dtype=np.float64)) != height * width:
        raise FrameError(
            f"a mask is malformed: its run lengths cover {total:.0f} pixels, "
            f"but {width}x{height} are {height * width}"
        )
    # Only the columns that the mask reaches are painted.
    lengths = given.astype(np.int64)
    left = int(lengths[0]) // height
    lengths[0] %= height
    if len(lengths) % 2:
        lengths[-1] %= height
    columns = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(-1, height)
    patch = Patch.of(columns.T)
    return Patch(patch.top, patch.left + left, patch.pixels) if patch.pixels.size else _EMPTY


def _unpack(text: str) -> NDArray[np.int64]:
    codes = np.frombuffer(text.encode(), np.uint8).astype(np.int64) - _FIRST_CHARACTER
    last = np.flatnonzero((codes & _CONTINUED) == 0)
    sizes = np.diff(last, prepend=-1)
    if (
        codes.min() < 0
        or codes.max() >= 2 * _CONTINUED
        or codes[-1] & _CONTINUED
        or sizes.max() > _MAX_CHARACTERS
    ):
        raise FrameError("a mask is malformed: its string of run lengths is damaged or cut off")
    first = last - sizes + 1
    places = np.arange(len(codes)) - np.repeat(first, sizes)
    lengths: NDArray[np.int64] = np.add.reduceat((codes % _CONTINUED) << (_BITS * places), first)
    lengths -= np.where(codes[last] & _NEGATIVE, 1 << (_BITS * sizes), 0)
    for start in (1, 2):  # from the fourth on, each is stored as its difference from the last but one
        lengths[start::2] = np.cumsum(lengths[start::2])
    return lengths
