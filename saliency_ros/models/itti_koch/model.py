"""The settings and the steps of `itti_koch`."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.imaging.banded import Indices, round_half_up
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.fade import border_fade
from saliency_ros.imaging.pyramid import FIRST_LEVEL, Pyramid, enlarged_to
from saliency_ros.imaging.resize.interpolation import cubic
from saliency_ros.imaging.resize.reduction import reduce_picture
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.itti_koch.competition import Competition, lateral_filter
from saliency_ros.models.itti_koch.round_gabor import ANGLES, RoundGabor
from saliency_ros.settings import setting
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import Lanes, maximum, minimum

_TAPS = (1, 1, 5, 10, 10, 5, 1)  # lopsided, as the authors' are
_PAIRS = ((2, 5), (2, 6), (3, 6), (3, 7), (4, 7), (4, 8))  # levels of centre and surround
_WORKING_LEVEL = 4
_MIN_SIDE_PX = 32  # gives level 5, and so one pair
_PLANES = 3  # intensity, red–green, blue–yellow
_ROUNDING = 4e-6  # a range below this share of the values, or of 1, is noise


@dataclass(frozen=True, kw_only=True)
class IttiKoch(Model):
    """Centre–surround contrasts of intensity, colour and orientation, which compete until few peaks remain.

    Itti, Koch and Niebur (IEEE TPAMI 20(11), 1998), as Walther and Koch (Neural Networks 19, 2006) revised
    it, and stretched to [0, 1] as by Maldonado and Giefer (Sensors 21, 6825, 2021).

    Unlike the authors, we enlarge a picture with a side under 32 pixels first, and take a feature that
    varies only by rounding error as constant.
    """

    rounds: int = setting(3, "Rounds of each competition; more leave fewer peaks.", limits=(0, 8))
    excitation: float = setting(0.5, "Strength of the excitation between neighbours.", limits=(0, 2))
    excitation_sigma: float = setting(
        0.02, "Deviation of the excitation, as a share of the longer side.", limits=(0.005, 1)
    )
    inhibition: float = setting(1.5, "Strength of the inhibition between neighbours.", limits=(0, 4))
    inhibition_sigma: float = setting(
        0.25, "Deviation of the inhibition, as a share of the longer side.", limits=(0.005, 1)
    )
    global_inhibition: float = setting(
        0.02, "Share of a map's maximum that each round subtracts everywhere.", limits=(0, 0.5)
    )
    min_brightness: float = setting(0.1, "Brightness below which a pixel has no colour.", limits=(0, 1))

    def compute(self, image: CameraImage) -> Map:
        picture = enlarged_to(image.rgb, _MIN_SIDE_PX)
        plan = _plan(self, picture.shape[:2], image.rgb.shape[:2])
        compete = plan.competition

        contrasts = _contrasts(self._features(picture, plan), plan.pairs, plan.fade)
        compete(contrasts.reshape(-1, *plan.fade.shape))
        features = compete(contrasts.sum(axis=0))
        colour, orientation = compete(np.stack([features[1:_PLANES].sum(0), features[_PLANES:].sum(0)]))
        saliency = features[0] + colour / 2 + orientation / ANGLES
        _rescale(saliency.reshape(-1), 2.0)
        return enlarge_and_stretch(compete(saliency[None])[0], plan.enlargement)

    def _features(self, rgb: Rgb, plan: "_Plan") -> Floats:
        """Return the three planes and the four orientations of each level, at the working size."""
        first = np.empty((_PLANES, *plan.pyramid.shapes[0]), np.float32)
        _reduce(rgb, plan.pyramid.first_step, math.ceil(255 * self.min_brightness) - 1.0, first)
        features = np.empty((len(plan.samplers), _PLANES + ANGLES, *plan.fade.shape), np.float32)
        for sample, level, out in zip(plan.samplers, plan.pyramid.levels(first), features, strict=True):
            sample(level, out)
        return features


class _Sampler:
    """Picks the features of one level at the samples nearest to those of the working size."""

    def __init__(self, level: Shape, working: Shape) -> None:
        self._picks = _nearest(level[0], working[0]), _nearest(level[1], working[1])
        # A coarse level's samples are picked many times, but filtered once.
        (rows, row_order), (columns, column_order) = (
            np.unique(picks, return_inverse=True) for picks in self._picks
        )
        self._gabor = RoundGabor(level, rows, columns)
        self._repeats = row_order, column_order

    def __call__(self, planes: Floats, out: Floats) -> None:
        _pick(planes, *self._picks, out[:_PLANES])
        _pick(self._gabor(planes[0]), *self._repeats, out[_PLANES:])


@kernel
def _pick(planes: Floats, rows: Indices, columns: Indices, out: Floats) -> None:
    for plane in range(len(out)):
        for y in range(len(rows)):
            row = np.uint64(rows[y])
            for x in range(len(columns)):
                out[plane, y, x] = planes[plane, row, np.uint64(columns[x])]


def _nearest(inputs: int, outputs: int) -> Indices:
    return (2 * np.arange(outputs) + 1) * inputs // (2 * outputs)


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: IttiKoch, picture: Shape, frame: Shape) -> None:
        self.pyramid = Pyramid(picture, _TAPS, last_level=_PAIRS[-1][1])
        shapes = self.pyramid.shapes
        working = shapes[_WORKING_LEVEL - FIRST_LEVEL]
        self.samplers = [_Sampler(shape, working) for shape in shapes]
        self.pairs = np.array([pair for pair in _PAIRS if pair[1] - FIRST_LEVEL < len(shapes)]) - FIRST_LEVEL
        self.fade = np.outer(*border_fade(working, round_half_up(max(working) / 20))).astype(np.float32)
        self.competition = Competition(
            lateral_filter(working, model.excitation, model.excitation_sigma),
            lateral_filter(working, model.inhibition, model.inhibition_sigma),
            float(model.global_inhibition),
            model.rounds,
        )
        self.enlargement = Separable.of(*map(cubic, working, frame))


_plan = lru_cache(maxsize=16)(_Plan)


@kernel_part
def _planes(red: Lanes, green: Lanes, blue: Lanes, darkest: float) -> tuple[Lanes, Lanes, Lanes]:
    """Return the intensity and both colour opponencies, which are 0 up to the 8-bit brightness `darkest`."""
    brightness = maximum(maximum(red, green), blue)
    scale = minimum(maximum(brightness - darkest, 0), 1) / maximum(brightness, 1)
    intensity = 0.298936 / 255 * red + 0.587043 / 255 * green + 0.114021 / 255 * blue
    return intensity, (red - green) * scale, (blue - minimum(red, green)) * scale


@kernel
def _reduce(rgb: Rgb, step: Separable, darkest: float, out: Floats) -> None:
    reduce_picture(rgb, step, _planes, darkest, out)


@kernel
def _contrasts(features: Floats, pairs: Indices, fade: Floats) -> Floats:
    """Return |centre − surround| for each pair of levels and each feature, faded and rescaled to [0, 10]."""
    levels, count, height, width = features.shape
    flat, factors = features.reshape(levels, count, -1), fade.reshape(-1)
    out = np.empty((len(pairs), count, height * width), np.float32)
    for pair in range(len(pairs)):
        for feature in range(count):
            centre, surround = flat[pairs[pair, 0], feature], flat[pairs[pair, 1], feature]
            contrast = out[pair, feature]
            for i in range(len(contrast)):
                contrast[i] = abs(centre[i] - surround[i]) * factors[i]
            _rescale(contrast, 10.0)
    return out.reshape(len(pairs), count, height, width)


@kernel
def _rescale(values: Floats, top: float) -> None:
    """Stretch the values to [0, top] in place. Constant ones become top / 2."""
    low = high = values[0]
    for i in range(len(values)):
        low, high = min(low, values[i]), max(high, values[i])
    if high - low <= _ROUNDING * max(high, 1):
        values[:] = top / 2
        return
    scale = np.float32(top / (high - low))
    for i in range(len(values)):
        values[i] = (values[i] - low) * scale
