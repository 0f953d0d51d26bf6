"""What a detector is shown of a frame, and the way back."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from saliency_ros.arrays import Boxes, Rgb, Shape, checked_detections
from saliency_ros.attention.objects import check_object_count
from saliency_ros.camera import Camera
from saliency_ros.errors import FrameError, SaliencyError, one_line
from saliency_ros.focus.merging import check_in_picture, merge_boxes
from saliency_ros.focus.planning import plan_tiles
from saliency_ros.focus.tiles import Tiles, letterbox, paint
from saliency_ros.models.base import Model, checked_rgb, is_uniform

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class View:
    """The picture for the detector. `fault` says why it is the plain letterbox, if the prior failed."""

    image: Rgb
    tiles: Tiles
    fault: str | None = None

    def restore(
        self, boxes: ArrayLike, scores: ArrayLike, classes: ArrayLike
    ) -> tuple[Boxes, NDArray[np.float64], NDArray[Any]]:
        """Return what the detector found in `image` as objects in the frame: each once, the surest first."""
        boxes, confidences, names = checked_detections(boxes, scores, classes)
        check_object_count(len(boxes))
        check_in_picture(boxes, (self.image.shape[0], self.image.shape[1]))
        numbers: dict[object, int] = {}
        kinds = np.array([numbers.setdefault(name, len(numbers)) for name in names.tolist()], np.int64)
        merged, merged_scores, sources = merge_boxes(self.tiles, boxes, confidences, kinds)
        return merged, merged_scores, names[sources]


class Focus:
    """Plans a view of each frame from its prior. `shape` is the height and width of the detector's input."""

    def __init__(self, shape: Shape, prior: Model, *, shrink_overview: bool = True) -> None:
        self.shape, self.prior, self.shrink_overview = shape, prior, shrink_overview
        self._last_fault: str | None = None

    def __call__(self, rgb: Rgb, stamp_ns: int | None = None, camera: Camera | None = None) -> View:
        """Return the view of an RGB uint8 frame."""
        rgb, fault = checked_rgb(rgb), None
        if camera is not None and not hasattr(camera, "cy"):
            raise FrameError(
                f"camera must be saliency_ros.camera.Camera(fx, fy, cx, cy), not {type(camera).__name__}"
            )
        tiles = letterbox((rgb.shape[0], rgb.shape[1]), self.shape)
        if not is_uniform(rgb):
            try:
                saliency = self.prior(rgb, stamp_ns=stamp_ns, camera=camera)
            except Exception as error:  # noqa: BLE001 (the detector must go on seeing)
                fault = str(error) if isinstance(error, SaliencyError) else one_line(error)
                if not self._last_fault:
                    _log.warning("the prior failed, so the detector sees the plain overview: %s", fault)
            else:
                tiles = plan_tiles(saliency, self.shape, shrink_overview=self.shrink_overview)
        self._last_fault = fault
        return View(paint(rgb, tiles, self.shape), tiles, fault)

    def reset(self) -> None:
        """Forget earlier frames."""
        self.prior.reset()
