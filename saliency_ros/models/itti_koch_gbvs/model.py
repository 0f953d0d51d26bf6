"""The settings and the steps of `itti_koch_gbvs`."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.imaging.banded import round_half_up
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.fade import border_fade
from saliency_ros.imaging.gbvs_pyramid import (
    MIN_SIDE_PX,
    Level,
    fade_and_blur,
    feature_levels,
    level_shapes,
    next_level,
)
from saliency_ros.imaging.long_gabor import RADIUS
from saliency_ros.imaging.pyramid import FIRST_LEVEL, enlarged_to
from saliency_ros.imaging.resize.interpolation import cubic
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.itti_koch_gbvs.peak_weight import sum_by_peaks
from saliency_ros.settings import setting
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, load, maximum, minimum, store

_PAIRS = ((2, 4), (3, 5))  # levels of centre and surround
_LAST_HALVED_SIDE = 11  # a level with a shorter side is passed on as it is
_FEATURES = 7
_CHANNELS = _COLOUR, _INTENSITY, _ORIENTATION = slice(0, 2), slice(2, 3), slice(3, _FEATURES)
_ROUNDING = 1e-10  # a smaller range of squared differences is noise


@dataclass(frozen=True, kw_only=True)
class IttiKochGbvs(Model):
    """Squared centre–surround contrasts of colour, intensity and orientation, weighted by their peaks.

    Itti, Koch and Niebur (IEEE TPAMI 20(11), 1998), as simplified in the program of Harel, Koch and Perona
    (NIPS 2006). Its maps are far broader and smoother than those of `itti_koch`.

    Unlike the authors, we enlarge a picture with a side under 128 pixels first, cut the Gabor kernels'
    faint corners, and ignore contrasts that are only rounding error.
    """

    grid_step_px: int = setting(8, "Distance between the samples of the summed maps.", limits=(4, 32))
    peak_threshold: float = setting(0.1, "Share of a map's range that a peak must reach.", limits=(0, 0.9))
    border: int = setting(4, "Width of the fade towards the border, in samples.", limits=(0, 24))
    blur: float = setting(0.03, "Deviation of the last blur, as a share of the longer side.", limits=(0, 0.2))

    def compute(self, image: CameraImage) -> Map:
        picture = enlarged_to(image.rgb, MIN_SIDE_PX)
        plan = _plan(self, picture.shape[:2], image.rgb.shape[:2])
        contrasts = _contrasts(picture, plan)
        weigh = partial(sum_by_peaks, threshold=self.peak_threshold, noise=_ROUNDING)
        channels = [sum(weigh(maps[channel]) for maps in contrasts) for channel in _CHANNELS]
        saliency = weigh(np.array(channels))
        return enlarge_and_stretch(plan.smooth(saliency[None])[0], plan.finish)


def _contrasts(rgb: Rgb, plan: "_Plan") -> list[Floats]:
    """Return each pair's seven contrasts on the grid.

    A function of its own, so that the levels are freed early. Otherwise the heap grows and shrinks with each
    frame, and the page faults cost time.
    """
    features = _pyramid_features(rgb, plan.fades)
    return [pair(features) for pair in plan.pairs]


def _pyramid_features(rgb: Rgb, fades: list[Floats]) -> list[Floats]:
    levels = feature_levels(rgb)
    if len(fades) > len(levels):
        levels += (next_level(levels[-1]),)
    return list(map(_features, levels, fades))


def _features(level: Level, fade: Floats) -> Floats:
    """Return the two opponencies, the intensity and the four faded orientations."""
    planes, energies = level
    features = np.empty((_FEATURES, *planes.shape[1:]), np.float32)
    _opponencies(planes.reshape(len(planes), -1), features[_COLOUR].reshape(2, -1))
    features[_INTENSITY] = planes[0]
    np.multiply(energies, fade, out=features[_ORIENTATION])
    return features


class _Pair:
    """Brings (centre − surround)² of each feature of two levels to the grid."""

    def __init__(self, levels: tuple[int, int], shapes: list[Shape], grid: Shape) -> None:
        self._centre, self._surround = (min(level - FIRST_LEVEL, len(shapes) - 1) for level in levels)
        self._enlarge = Separable.of(*map(cubic, shapes[self._surround], shapes[self._centre]))
        self._to_grid = Separable.of(*map(cubic, shapes[self._centre], grid))

    def __call__(self, features: list[Floats]) -> Floats:
        contrasts = self._enlarge(features[self._surround])
        contrasts -= features[self._centre]
        contrasts *= contrasts
        return self._to_grid(contrasts)


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: IttiKochGbvs, picture: Shape, frame: Shape) -> None:
        longer = round_half_up(max(picture) / model.grid_step_px)
        rows, columns = (round_half_up(side * longer / max(picture)) for side in picture)
        grid = rows, columns
        shapes = level_shapes(picture)
        height, width = shapes[-1]
        if min(height, width) >= _LAST_HALVED_SIDE:
            shapes.append((height // 2, width // 2))
        self.fades = [np.outer(*border_fade(shape, RADIUS)).astype(np.float32) for shape in shapes]
        self.pairs = [_Pair(levels, shapes, grid) for levels in _PAIRS]
        self.smooth = Separable.of(*fade_and_blur(grid, model.border, model.blur * longer))
        self.finish = Separable.of(*map(cubic, grid, frame))


_plan = lru_cache(maxsize=16)(_Plan)


@kernel
def _opponencies(planes: Floats, out: Floats) -> None:
    """Set `out` to |B − min(R, G)| / I and |R − G| / I. Where I is 0 so are the colours, and the result."""
    for i in range(0, planes.shape[1], LANES):
        red, green, blue = load(planes, (1, i)), load(planes, (2, i)), load(planes, (3, i))
        intensity = maximum(255 * load(planes, (0, i)), 1e-20)  # in 8-bit levels, as the colours are
        store(out, (0, i), abs(blue - minimum(red, green)) / intensity)
        store(out, (1, i), abs(red - green) / intensity)
