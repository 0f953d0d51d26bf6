"""The settings and the steps of `aws`."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from saliency_ros.arrays import Map, Shape
from saliency_ros.imaging.banded import Band, neighbours, round_half_up
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.decorrelate import principal_channels
from saliency_ros.imaging.extremes import stretched_sum
from saliency_ros.imaging.gaussian import bell_taps
from saliency_ros.imaging.resize.area import resize_area
from saliency_ros.imaging.resize.interpolation import cubic
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.aws.hotelling import add_hotelling
from saliency_ros.models.aws.log_gabor import LogGabor, Sampling
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.settings import setting

_WAVELENGTHS_PX = (3, 6, 12, 24, 48, 96, 192)
_SCALES = (slice(None), slice(1, -1), slice(1, -1))  # of those, for each colour plane
_MIN_SAMPLES = 256  # along the longer side
_MIN_NODES = 80


@dataclass(frozen=True, kw_only=True)
class Aws(Model):
    """How far a pixel's log-Gabor energies lie from the frame's mean, with colours and scales whitened.

    Garcia-Diaz, Fdez-Vidal, Pardo and Dosil, "Saliency from hierarchical adaptation through decorrelation
    and variance normalization", Image and Vision Computing 30(1), 2012.

    This is a reconstruction: the authors' program is closed, and was not run. The filters and the whitening
    follow the paper as remembered. The bandwidth, margins, rim, blur and fusion are fitted to two maps that
    the program made, so the blur is 3 % where its help text says 2.1 %.

    Unlike the authors, we shrink the picture (to no less than 256 pixels on the longer side) and sample the
    energies on a grid; `reduction` and `stride` of 1 work at full size. The wavelengths stay fixed in pixels
    of the frame. We also keep the colour planes in 8 bits, and limit the rim to a quarter of each side.
    """

    reduction: float = setting(3.0, "Factor by which the picture is shrunk first.", limits=(1, 8))
    stride: int = setting(3, "Step between the samples of energy, in the shrunken picture.", limits=(1, 4))
    directions: int = setting(4, "Directions of the filters.", limits=(2, 8))
    bandwidth: float = setting(0.65, "Log-Gabor σ/f; a lower one widens the bands.", limits=(0.4, 0.85))
    spread_deg: float = setting(37.5, "Angular deviation of the filters.", limits=(10, 90))
    colour_weight: float = setting(0.5, "Weight of each lesser colour plane; the first has 1.", limits=(0, 4))
    border: float = setting(0.02, "Width of the zeroed rim, as a share of the longer side.", limits=(0, 0.2))
    blur: float = setting(0.03, "Deviation of the blur, as a share of the longer side.", limits=(0, 0.2))

    def compute(self, image: CameraImage) -> Map:
        rgb = image.rgb
        plan = _plan(self, rgb.shape[:2])
        planes = principal_channels(resize_area(rgb, plan.working).transpose(2, 0, 1))
        if not planes:
            return np.zeros(rgb.shape[:2], np.float32)
        rarity = np.zeros((len(planes), *plan.grid), np.float32)
        for plane, scales, total in zip(planes, _SCALES, rarity, strict=False):
            for energies in plan.filters.energies(plane.astype(np.float32), scales):
                add_hotelling(energies, total.reshape(-1))
        weights = (1, self.colour_weight, self.colour_weight)[: len(planes)]
        return enlarge_and_stretch(stretched_sum(plan.smooth(rarity), weights), plan.enlarge)


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: Aws, frame: Shape) -> None:
        longer = max(frame)
        reduction = max(min(model.reduction, longer / _MIN_SAMPLES), 1)
        stride = max(min(model.stride, int(longer / reduction / _MIN_NODES)), 1)
        rows, columns = axes = [_sampling(side, reduction, stride) for side in frame]
        self.working = rows.samples, columns.samples
        self.grid = rows.nodes, columns.nodes
        self.filters = LogGabor(
            rows,
            columns,
            wavelengths_px=_WAVELENGTHS_PX,
            bandwidth=model.bandwidth,
            directions=model.directions,
            spread_deg=model.spread_deg,
        )
        rim_px = round_half_up(model.border * longer)
        self.smooth = Separable.of(*(_blur_within_rim(axis, rim_px, model.blur * longer) for axis in axes))
        self.enlarge = Separable.of(*map(cubic, self.grid, frame))


_plan = lru_cache(maxsize=4)(_Plan)


def _sampling(side_px: int, reduction: float, stride: int) -> Sampling:
    """Divide a side into whole cells, without enlarging it."""
    stride = min(stride, side_px)
    nodes = min(round_half_up(side_px / reduction / stride), side_px // stride)
    return Sampling(side_px, max(nodes, 1), stride)


def _blur_within_rim(axis: Sampling, rim_px: int, sigma_px: float) -> Band:
    """Return a Gaussian, up to a factor, that weighs each node by the share of its cell within the rim."""
    cell_px = axis.frame_px / axis.nodes
    rim, sigma = min(rim_px, axis.frame_px // 4) / cell_px, sigma_px / cell_px
    radius = min(round_half_up(3 * sigma), axis.nodes - 1)
    sources = neighbours(axis.nodes, radius)
    share = np.minimum(sources + 1, axis.nodes - rim) - np.maximum(sources, rim)
    return Band(np.clip(sources, 0, axis.nodes - 1), bell_taps(sigma, radius) * np.maximum(share, 0))
