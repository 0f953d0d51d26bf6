"""From a map to object scores and regions, on plain arrays."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from saliency_ros.arrays import Boxes, Shape, checked_boxes, checked_map
from saliency_ros.attention import regions, scores
from saliency_ros.attention.objects import locate_objects
from saliency_ros.errors import FrameError
from saliency_ros.frame import Box, Detection, Patch, corners_of
from saliency_ros.settings import MAX_REGIONS, REGION_BUDGET, Setting

if TYPE_CHECKING:
    import pandas as pd

_THRESHOLD = Setting(0.5, "", limits=(0, 1))
_BUDGET, _MAX_REGIONS = float(REGION_BUDGET.default), int(MAX_REGIONS.default)


def score_objects(
    saliency: ArrayLike, boxes: ArrayLike, *, thresholds: Sequence[float] = scores.THRESHOLDS
) -> "pd.DataFrame":
    """Say how salient each object is, as the node and the evaluator do.

    Args:
        saliency: A map, H x W, with values from 0 to 1.
        boxes: N x 4 as x0, y0, x1, y1, with pixel edges at whole numbers; or masks, N x H x W.
        thresholds: Levels from 0 to 1, each of which gives a column such as `ops_25`.

    Returns:
        A row for each object, with `percentile`, `mean`, `peak`, `ops_*` and `pixels`. An object with no
        pixel in the frame scores 0 throughout.

    Example:
        >>> saliency = np.zeros((100, 200))
        >>> saliency[40:60, 90:110] = 1
        >>> saliency_ros.score_objects(saliency, [[90, 40, 110, 60], [0, 0, 20, 20]])["percentile"].tolist()
        [0.98, 0.0]
    """
    import pandas as pd  # which `find_regions` does without

    values = checked_map(saliency)
    levels = [float(_THRESHOLD.parse("a threshold", level)) for level in thresholds]
    shape = values.shape[0], values.shape[1]
    objects = locate_objects(_detections(boxes, shape), shape)
    table = scores.score_objects(values, objects, levels)
    columns = dict(zip(scores.score_names(levels), table.T, strict=True))
    return pd.DataFrame(columns | {"pixels": objects.pixel_counts()})


def find_regions(
    saliency: ArrayLike,
    budget: float = _BUDGET,
    *,
    max_regions: int = _MAX_REGIONS,
) -> Boxes:
    """Put boxes around the most salient areas, as the node's `regions` does.

    Args:
        saliency: A map, H x W, with values from 0 to 1.
        budget: The share of the frame that the boxes may cover together.
        max_regions: The most boxes to give.

    Returns:
        N x 4 as x0, y0, x1, y1, strongest first. A flat map has none.

    Example:
        >>> saliency = np.zeros((100, 200))
        >>> saliency[40:60, 90:110] = 1
        >>> saliency_ros.find_regions(saliency).tolist()
        [[90.0, 40.0, 110.0, 60.0]]
    """
    found, _ = regions.find_regions(
        checked_map(saliency),
        float(REGION_BUDGET.parse("budget", budget)),
        int(MAX_REGIONS.parse("max_regions", max_regions)),
    )
    return corners_of(found)


def _detections(given: ArrayLike, shape: Shape) -> tuple[Detection, ...]:
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise FrameError("the boxes or masks differ in their shapes") from error
    is_one_mask = array.ndim == 2 and array.dtype == np.bool_
    if array.ndim != 3 and not is_one_mask:
        return tuple(Detection("", "", Box.from_corners(*box)) for box in checked_boxes(array).tolist())
    masks = array[None] if is_one_mask else array
    if masks.shape[1:] != shape:
        raise FrameError(f"masks must be N x {shape[0]} x {shape[1]} like the map, not {array.shape}")
    if masks.dtype.kind not in "biu" and not np.isin(masks, (0, 1)).all():
        raise FrameError("masks must be true or false; compare soft ones with a threshold first")
    patches = (Patch.of(mask.astype(np.bool_, copy=False)) for mask in masks)
    return tuple(Detection("", "", patch.box, patch) for patch in patches)
