"""The settings and the steps of `aim`."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from saliency_ros.arrays import Map, Shape
from saliency_ros.imaging.banded import Band, diagonal, neighbours, round_half_up
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.gaussian import bell
from saliency_ros.imaging.resize.area import resize_area
from saliency_ros.imaging.resize.interpolation import linear_at
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.aim.cosine_basis import cosine_responses, cosines
from saliency_ros.models.aim.self_information import add_self_information, information_by_count
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.settings import setting

_BLUR_REACH = 15 / 8  # in deviations: the authors' Gaussian of 8 pixels has 30 taps


@dataclass(frozen=True, kw_only=True)
class Aim(Model):
    """A patch is salient when its responses to a set of filters are rare in the frame.

    Bruce and Tsotsos, "Saliency Based on Information Maximization", NIPS 2005. As in their program, the rim
    where no patch fits is 0, and the blur takes zeros from outside, which darkens 15 pixels more. Their
    program blurs only when asked; SMILER and pysaliency ask, and so do we.

    Unlike the authors, we use 24 fixed cosine filters in place of 25 learnt ones, and shrink the picture
    until a patch has `working_radius_px`. A constant response adds nothing, and a side that is shorter
    than a patch is stretched to hold one.
    """

    patch_radius_px: int = setting(10, "Radius of the square patches, in the frame.", limits=(2, 50))
    working_radius_px: int = setting(
        2, "Their radius in the shrunken picture; from patch_radius_px up, it is not shrunk.", limits=(2, 50)
    )
    bins: int = setting(1000, "Bins of each response's histogram.", limits=(2, 10_000))
    blur_sigma_px: float = setting(8.0, "Deviation of the blur, in the frame; 0 for none.", limits=(0, 50))

    def compute(self, image: CameraImage) -> Map:
        rgb = image.rgb
        plan = _plan(self, rgb.shape[:2])
        picture = rgb if plan.picture == rgb.shape[:2] else resize_area(rgb, plan.picture)
        information = np.zeros(plan.patches[0] * plan.patches[1], np.float32)
        for response in cosine_responses(picture, plan.cosines):
            add_self_information(response, self.bins, plan.by_count, information)
        smooth = plan.blur(information.reshape(1, *plan.patches))[0]
        return enlarge_and_stretch(smooth - smooth.min(), plan.enlarge)


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: Aim, frame: Shape) -> None:
        patch = 2 * min(model.working_radius_px, model.patch_radius_px) + 1
        scale = patch / (2 * model.patch_radius_px + 1)
        height, width = (max(round_half_up(side * scale), patch) for side in frame)
        self.picture = height, width
        self.patches = height - patch + 1, width - patch + 1
        self.cosines = cosines(patch)
        self.by_count = information_by_count(self.patches[0] * self.patches[1])
        self.blur = Separable.of(*(_blur(side, model.blur_sigma_px, scale) for side in self.patches))
        self.enlarge = Separable.of(
            *(
                _framed(*sides, model.patch_radius_px)
                for sides in zip(self.patches, self.picture, frame, strict=True)
            )
        )


_plan = lru_cache(maxsize=8)(_Plan)


def _blur(length: int, sigma_px: float, scale: float) -> Band:
    """Return the authors' blur at `scale`. It has an even length, so it is off centre by half a pixel."""
    sigma = sigma_px * scale
    reach = _BLUR_REACH * sigma
    if reach < 0.5:
        return diagonal(np.ones(length))
    radius = int(reach) + 1
    distances = np.abs(np.arange(-radius, radius + 1) - scale / 2)
    taps = bell(distances, sigma) * np.clip(reach + 0.5 - distances, 0, 1)
    sources = neighbours(length, radius)
    inside = np.clip(sources, 0, length - 1)
    cover = np.ones(length)
    cover[[0, -1]] = (1 + scale) / 2  # the rest of an outermost sample lies in the frame's rim
    return Band(inside, np.where(sources == inside, taps / taps.sum() * cover[inside], 0))


def _framed(patches: int, picture: int, frame: int, rim_px: int) -> Band:
    """Return the linear interpolation between the patches' centres, with zeros where no patch fits."""
    pixels = np.arange(frame)
    positions = np.clip((pixels + 0.5) * picture / frame - (picture - patches + 1) / 2, 0, patches - 1)
    is_inside = np.minimum(pixels, pixels[::-1]) >= min(rim_px, (frame - 1) // 2)
    return diagonal(is_inside.astype(np.float64)) @ linear_at(positions, patches)
