"""The settings and the steps of `gaffe`."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.imaging.banded import Band, diagonal
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.extremes import stretched_sum
from saliency_ros.imaging.gaussian import bell_along
from saliency_ros.imaging.resize.interpolation import cubic
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.gaffe.foveation import Foveation
from saliency_ros.models.gaffe.patch_statistics import BandPassPeak, PatchMoments
from saliency_ros.settings import setting
from saliency_ros.simd.kernel import kernel

_WEIGHTS = (1.04, 1.12, 1.23, 1.30)  # of the features: their ratios between fixated and random patches
_DARK = 0.02  # added to the mean luminance, so that noise in black areas is not high contrast
_ROUNDING = 1e-5  # a feature with a narrower range is constant


@dataclass(frozen=True, kw_only=True)
class Gaffe(Model):
    """Luminance, contrast and the band-passed form of each, as seen by an eye fixed on the frame's middle.

    After Rajashekar, van der Linde, Bovik and Cormack, "GAFFE: A Gaze-Attentive Fixation Finding Engine",
    IEEE Transactions on Image Processing, 2008. Neither their program, its maps nor the paper's full text
    was at hand, so the fidelity to them is unverified.

    The authors predict a sequence of fixations; this is the map that picks the first, with the centre
    weighting that Duthon et al. (2016) describe. A difference of Gaussians stands in for their fitted Gabor
    kernels. Its size, the levels of blur, the mirrored borders and the weighting's width are our choices.
    The picture is foveated and differentiated at full size, and its patches are measured on a grid.
    """

    pixels_per_degree: float = setting(
        60.0, "Scale of the picture; the default is that of a screen, not of a camera.", limits=(5, 240)
    )
    nodes_per_degree: float = setting(
        15.0, "Density of the grid; from pixels_per_degree up, each pixel is a node.", limits=(5, 240)
    )
    patch_deg: float = setting(1.6, "Width of a patch.", limits=(0.5, 4))
    band_pass_deg: float = setting(
        1 / 15, "Deviation of the band-pass's narrower Gaussian.", limits=(0.03, 0.5)
    )
    centre_sigma: float = setting(
        0.25, "Deviation of the centre weighting, as a share of each side; 0 for none.", limits=(0, 10)
    )

    def compute(self, image: CameraImage) -> Map:
        plan = _plan(self, image.rgb.shape[:2])
        return enlarge_and_stretch(
            stretched_sum(_features(image.rgb, plan), _WEIGHTS, _ROUNDING), plan.finish
        )


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: Gaffe, frame: Shape) -> None:
        scale = model.pixels_per_degree
        rows, columns = (min(math.ceil(side * model.nodes_per_degree / scale), side) for side in frame)
        grid = rows, columns
        radius_px = model.patch_deg * scale / 2
        self.foveation = Foveation(frame, scale)
        self.moments = PatchMoments(frame, grid, radius_px)
        self.band_pass_peak = BandPassPeak(frame, grid, model.band_pass_deg * scale, int(radius_px))
        self.finish = Separable.of(
            *(
                _centre_weighting(side, model.centre_sigma) @ cubic(nodes, side)
                for nodes, side in zip(grid, frame, strict=True)
            )
        )


_plan = lru_cache(maxsize=4)(_Plan)


def _centre_weighting(length: int, sigma: float) -> Band:
    if sigma == 0:
        return diagonal(np.ones(length))
    return diagonal(bell_along(length, 0.5, max(sigma, 0.5 / length)))


def _features(rgb: Rgb, plan: _Plan) -> tuple[Floats, ...]:
    """Return luminance, contrast, band-passed luminance and band-passed contrast, on the grid."""
    luminance, gradient = np.empty((2, *rgb.shape[:2]), np.float32)
    plan.foveation(rgb, scratch=gradient, out=luminance)
    _gradient_magnitude(luminance, gradient)
    peaks = plan.band_pass_peak(luminance), plan.band_pass_peak(gradient)
    mean, deviation = plan.moments(luminance)
    return mean, deviation / (mean + np.float32(_DARK)), *peaks


@kernel
def _gradient_magnitude(plane: Floats, out: Floats) -> None:
    """Take central differences, with the edges mirrored."""
    height, width = plane.shape
    for y in range(height):
        above, row, below = plane[max(y - 1, 0)], plane[y], plane[min(y + 1, height - 1)]
        for x in range(width - 2):
            out[y, x + 1] = _half_length(row[x + 2] - row[x], below[x + 1] - above[x + 1])
        for x in (0, width - 1):
            out[y, x] = _half_length(row[min(x + 1, width - 1)] - row[max(x - 1, 0)], below[x] - above[x])


@kernel
def _half_length(across: np.float32, down: np.float32) -> np.float32:
    return np.float32(0.5) * np.float32(math.sqrt(across * across + down * down))
