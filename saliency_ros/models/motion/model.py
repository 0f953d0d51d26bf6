"""Motion saliency: what moves against the flow of the camera's own motion."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Map
from saliency_ros.imaging.resize.area import Grey, small_grey
from saliency_ros.imaging.resize.bilinear import resize_map
from saliency_ros.models.base import CameraImage, Model, is_uniform
from saliency_ros.models.motion.ego_flow import still_flow
from saliency_ros.models.recent import Recent
from saliency_ros.settings import setting

_WINDOW = (7, 7)
_NOISE = 2.0  # in grey levels


@dataclass(frozen=True, kw_only=True)
class Motion(Model):
    """How far each pixel's flow lies from any that a still scene could show, given the camera's motion.

    The flow is that of Kroeger et al., "Fast Optical Flow using Dense Inverse Search", ECCV 2016. The map is
    not stretched to a peak of 1, so it stays dark while nothing moves. A first frame gives zeros.
    """

    zeros_if_uniform = False  # `compute` gives the zeros, and remembers that the video was interrupted

    area_px: int = setting(25_000, "Pixels to which the picture is shrunk.", limits=(5000, 500_000))
    half_speed_px: float = setting(
        1.0, "Own motion a frame, in that picture, that gives 0.5.", limits=(0.01, 100)
    )
    blur_sigma_px: float = setting(3.0, "Deviation of the final Gaussian, in that picture.", limits=(0.1, 30))

    _recent: Recent[Grey | None] = field(
        default_factory=lambda: Recent(2), init=False, repr=False, compare=False
    )

    def compute(self, image: CameraImage) -> Map:
        rgb = image.rgb
        shape = rgb.shape[0], rgb.shape[1]
        grey = None if is_uniform(rgb) else small_grey(rgb, self.area_px)
        *before, _ = self._recent.add(grey, shape, image.stamp_ns)
        if grey is None or not before or before[0] is None:
            return np.zeros(shape, np.float32)
        speed = np.asarray(
            cv2.GaussianBlur(_own_speed(before[0], grey), (0, 0), self.blur_sigma_px), np.float32
        )
        return resize_map(speed / (speed + np.float32(self.half_speed_px)), shape)

    @property
    def history_frames(self) -> int:
        return 1

    def reset(self) -> None:
        self._recent.clear()


def _own_speed(before: Grey, grey: Grey) -> Floats:
    flow = _flow(grey, before)
    contrast = _local_difference(grey, np.asarray(cv2.blur(grey, (3, 3)), np.uint8))
    still = still_flow(flow, contrast / (contrast + np.float32(_NOISE)))
    # Flow is arbitrary on a blank wall and along an edge. It counts where it explains the picture better.
    free_error, still_error = (_local_difference(grey, _warp(before, each)) for each in (flow, still))
    evidence = np.maximum(still_error - free_error, 0) / (still_error + np.float32(_NOISE))
    speed: Floats = np.abs((flow - still).view(np.complex64)[..., 0]) * evidence
    return speed


def _flow(grey: Grey, other: Grey) -> Floats:
    search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    search.setFinestScale(0)
    return np.asarray(search.calc(grey, other, None), np.float32)  # type: ignore[call-overload]


def _warp(grey: Grey, flow: Floats) -> Grey:
    places = flow.copy()
    places[..., 0] += np.arange(grey.shape[1], dtype=np.float32)
    places[..., 1] += np.arange(grey.shape[0], dtype=np.float32)[:, None]
    warped = cv2.remap(grey, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(warped, np.uint8)


def _local_difference(one: Grey, other: Grey) -> Floats:
    return np.asarray(cv2.boxFilter(cv2.absdiff(one, other), cv2.CV_32F, _WINDOW), np.float32)
