"""The settings and the steps of `cas`."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from saliency_ros.arrays import Floats, Map, Shape
from saliency_ros.imaging.banded import centres, round_half_up
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.resize.interpolation import antialiased_linear, cubic, linear_at
from saliency_ros.imaging.resize.reduction import picture_step
from saliency_ros.imaging.resize.resample import resample
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.cas.cubic_by_factor import cubic_by_factor
from saliency_ros.models.cas.focus_distance import distance_to
from saliency_ros.models.cas.lab_d50 import lab_d50
from saliency_ros.models.cas.similar_patches import Neighbours, SimilarPatches
from saliency_ros.settings import setting

_SCALES = (1, 0.8, 0.5, 0.3)
_REDUCTIONS = (0.5, 0.25)  # each scale is also searched at these shares of its size
_LEAST_SCALE = 0.2


@dataclass(frozen=True, kw_only=True)
class ContextAware(Model):
    """Goferman, Zelnik-Manor and Tal, "Context-Aware Saliency Detection", CVPR 2010 and PAMI 2012.

    This is a reconstruction: the authors' program is closed, and what the paper leaves open was settled
    against maps that the program wrote. At each of four scales, a patch is salient when its nearest
    neighbours in colour still differ from it, the more so when they lie nearby. Saliency then fades with
    the distance from the strongest places. That step rests on a threshold, so video can flicker.

    Unlike the authors, we search exhaustively, on a grid of patches that is thinned by `step_px`, with
    the number of neighbours thinned to match. Position counts only after the search. There is no centre
    prior and no face detector.
    """

    size_px: int = setting(250, "Longer side of the working picture.", limits=(16, 400))
    patch_radius_px: int = setting(3, "Working pixels from a patch's centre to its edge.", limits=(1, 7))
    step_px: int = setting(3, "Distance between patches; the cost falls steeply with it.", limits=(2, 8))
    neighbours: int = setting(64, "Similar patches that count, before division by step_px².", limits=(1, 256))
    position_weight: float = setting(3.0, "How much less a distant neighbour counts.", limits=(0, 100))
    focus_threshold: float = setting(0.8, "Share of a scale's peak that makes a focus.", limits=(0, 1))

    def compute(self, image: CameraImage) -> Map:
        plan = _plan(self, image.rgb.shape[:2])
        lab = _centred(lab_d50(resample(image.rgb, plan.shrink)))
        total = np.zeros(lab.shape[1:], np.float32)
        for scale in plan.scales:
            distinctness = _distinctness(scale.patches(lab), self.position_weight)
            total += _in_context(scale.spread(distinctness[None])[0], self.focus_threshold)
        return enlarge_and_stretch(total, plan.enlarge)


class _Scale:
    """The search at one scale, and the interpolation from its patches to the working picture."""

    def __init__(self, model: ContextAware, working: Shape, factor: float) -> None:
        down, across = (cubic_by_factor(side, factor) for side in working)
        views = [(down, across)]
        for reduction in _REDUCTIONS:
            by = max(reduction, _LEAST_SCALE / factor)
            views.append((cubic_by_factor(len(down), by) @ down, cubic_by_factor(len(across), by) @ across))
        # The neighbours should cover the same area whatever the density of the patches.
        count = math.ceil(model.neighbours / model.step_px**2)
        self.patches = SimilarPatches(views, model.patch_radius_px, model.step_px, count)
        self.spread = Separable.of(
            *(
                linear_at(np.clip(centres(len(band), side) / model.step_px, 0, patches - 1), patches)
                for band, side, patches in zip(views[0], working, self.patches.grid, strict=True)
            )
        )


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: ContextAware, frame: Shape) -> None:
        height, width = (max(round_half_up(model.size_px * side / max(frame)), 1) for side in frame)
        working = height, width
        self.shrink = picture_step(*map(antialiased_linear, frame, working))
        self.scales = [_Scale(model, working, factor) for factor in _SCALES]
        self.enlarge = Separable.of(*map(cubic, working, frame))


_plan = lru_cache(maxsize=16)(_Plan)


def _centred(lab: Floats) -> Floats:
    """Shift each plane and scale all alike, to lie within ±1. Saliency depends on neither."""
    low, high = lab.min(axis=(1, 2), keepdims=True), lab.max(axis=(1, 2), keepdims=True)
    reach = (high - low).max() / 2
    centred: Floats = (lab - (low + high) / 2) / (reach or 1)
    return centred


def _distinctness(neighbours: Neighbours, position_weight: float) -> Floats:
    """Return 1 − exp(−mean of (colour / largest colour) / (1 + weight · position)), stretched to [0, 1]."""
    colour, position = neighbours
    sums = np.einsum("yxk->yx", colour / (1 + np.float32(position_weight) * position))
    salience = -np.expm1(sums / -np.float32(colour.shape[2] * colour.max() or 1))
    salience -= salience.min()
    stretched: Floats = salience / (salience.max() or 1)
    return stretched


def _in_context(salience: Floats, threshold: float) -> Floats:
    """Multiply by 1 − F / max F, where F is the distance to the nearest focus."""
    distance = distance_to(salience >= np.float32(threshold) * salience.max())
    faded: Floats = salience * (1 - distance / (distance.max() or 1))
    return faded
