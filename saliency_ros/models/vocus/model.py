"""The settings and the steps of `vocus`."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.resize.reduction import picture_step, reduce_picture
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.vocus.enlarged_sum import EnlargedSum
from saliency_ros.models.vocus.twin_pyramid import Axis, TwinPyramid
from saliency_ros.models.vocus.uniqueness import add_by_uniqueness, mean_by_uniqueness
from saliency_ros.settings import setting
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import LANES, Lanes, load, maximum, store

_CHANNELS = 3  # intensity, red–green, blue–yellow


@dataclass(frozen=True, kw_only=True)
class Vocus(Model):
    """Differences of Gaussians of intensity and two colour opponencies, at two scales in each octave.

    This is VOCUS2: Frintrop, Werner and Martín García, "Traditional saliency reloaded", CVPR 2015, with
    the defaults of their program. It redesigns Frintrop's VOCUS (LNAI 3899, 2006), from which the fusion
    by uniqueness stems. For small objects in clutter the authors advise `centre_sigma_px` 2 and
    `surround_ratio` 3.

    Unlike the authors, we compute the blurred images only at samples `spacing` apart and interpolate
    between them; a `spacing` of 0 gives their map. A map with no contrast gives zeros.
    """

    centre_sigma_px: float = setting(3.0, "Deviation of the centre, in pixels of each octave.", limits=(1, 8))
    surround_ratio: float = setting(13 / 3, "Deviation of the surround over the centre's.", limits=(1.5, 10))
    octaves: int = setting(5, "Octaves of the pyramids.", limits=(1, 8))
    fusion: str = setting(
        "mean",
        "How maps are averaged; uniqueness favours those with few peaks.",
        choices=("mean", "uniqueness"),
    )
    spacing: float = setting(
        1.0, "Distance between working samples, in centre deviations; 0 is full size.", limits=(0, 2)
    )

    def compute(self, image: CameraImage) -> Map:
        plan = _plan(self, image.rgb.shape[:2])
        first = np.empty((_CHANNELS, *plan.pyramid.shapes[0]), np.float32)
        _reduce(image.rgb, plan.first_step, first)
        fused = np.empty(plan.sum_octaves.shape, np.float32)
        fuse = _fuse_by_mean if self.fusion == "mean" else _fuse_by_uniqueness
        fuse(first, plan, fused)
        return enlarge_and_stretch(fused, plan.finish)


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: Vocus, frame: Shape) -> None:
        sigma = model.centre_sigma_px
        spacing = sigma * model.spacing
        self.pyramid = TwinPyramid(frame, sigma, sigma * model.surround_ratio, model.octaves, spacing)
        self.first_step = picture_step(*self.pyramid.first_centre)
        # Most peaks of a sum of octaves are ripples a pixel or two apart, so uniqueness needs every pixel.
        fused = [Axis(side, spacing if model.fusion == "mean" else 1) for side in frame]
        self.sum_octaves = EnlargedSum(
            [Separable.of(*map(Axis.enlarge, axes, fused)) for axes in self.pyramid.axes],
            [height for height, _ in self.pyramid.shapes],
        )
        self.finish = Separable.of(*(axis.to_pixels for axis in fused))


_plan = lru_cache(maxsize=16)(_Plan)


def _fuse_by_mean(first: Floats, plan: _Plan, out: Floats) -> None:
    """With equal weights both polarities add up to |centre − surround|, and an octave is enlarged once."""
    octaves = [np.zeros(shape, np.float32) for shape in plan.pyramid.shapes]
    for pairs, octave in zip(plan.pyramid.images(first), octaves, strict=True):
        for centre, surround in pairs:
            _add_contrast(centre, surround, octave)
    plan.sum_octaves(octaves, out)


def _fuse_by_uniqueness(first: Floats, plan: _Plan, out: Floats) -> None:
    """Take weighted means over the scales, then over the two polarities, then over the channels."""
    octaves = _weighted_contrasts(first, plan.pyramid)
    # One allocation, since several would be returned to the system and cost page faults on every frame.
    polarities, channels = np.split(np.empty((2 + _CHANNELS, *out.shape), np.float32), [2])
    for index, channel in enumerate(channels):
        for offset, polarity in zip((0, _CHANNELS), polarities, strict=True):
            plan.sum_octaves([octave[offset + index] for octave in octaves], polarity)
        mean_by_uniqueness(polarities, channel)
    mean_by_uniqueness(channels, out)


def _weighted_contrasts(first: Floats, pyramid: TwinPyramid) -> list[Floats]:
    """Return each octave's share of the means over the scales: bright centres, then dark centres."""
    octaves = [np.zeros((2 * _CHANNELS, *shape), np.float32) for shape in pyramid.shapes]
    total_weights = np.zeros(2 * _CHANNELS, np.float32)
    for pairs, octave in zip(pyramid.images(first), octaves, strict=True):
        for centre, surround in pairs:
            _add_excess(centre, surround, octave[:_CHANNELS], total_weights[:_CHANNELS])
            _add_excess(surround, centre, octave[_CHANNELS:], total_weights[_CHANNELS:])
    total_weights[total_weights == 0] = 1
    for octave in octaves:
        octave[:] /= total_weights[:, None, None]
    return octaves


@kernel
def _add_excess(high: Floats, low: Floats, sums: Floats, total_weights: Floats) -> None:
    """Add each channel's max(high − low, 0), weighted by uniqueness, to `sums`, and total the weights."""
    _, height, width = high.shape
    excess = np.empty((height, width), np.float32)
    for channel in range(_CHANNELS):
        for y in range(height):
            for x in range(0, width, LANES):
                at = channel, y, x
                store(excess, (y, x), maximum(load(high, at) - load(low, at), 0))
        total_weights[channel] += add_by_uniqueness(excess, sums[channel])


@kernel
def _add_contrast(centre: Floats, surround: Floats, total: Floats) -> None:
    """Add |centre − surround| of all channels to `total`."""
    for y in range(len(total)):
        for x in range(0, total.shape[1], LANES):
            contrast = load(total, (y, x))
            for channel in range(_CHANNELS):
                contrast += abs(load(centre, (channel, y, x)) - load(surround, (channel, y, x)))
            store(total, (y, x), contrast)


@kernel_part
def _planes(red: Lanes, green: Lanes, blue: Lanes, scale: float) -> tuple[Lanes, Lanes, Lanes]:
    """Return the intensity and both opponencies, times `scale`."""
    yellow = red + green
    return (yellow + blue) * (scale / 3), (red - green) * scale, (blue - 0.5 * yellow) * scale


@kernel
def _reduce(rgb: Rgb, step: Separable, out: Floats) -> None:
    reduce_picture(rgb, step, _planes, 1 / 255, out)
