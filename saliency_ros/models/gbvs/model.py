"""The settings and the steps of `gbvs`."""

from dataclasses import dataclass
from functools import lru_cache
from operator import matmul

import numpy as np

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.imaging.banded import diagonal, round_half_up
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.fade import border_fade
from saliency_ros.imaging.gbvs_pyramid import MIN_SIDE_PX, fade_and_blur, feature_levels, level_shapes
from saliency_ros.imaging.long_gabor import RADIUS
from saliency_ros.imaging.pyramid import enlarged_to
from saliency_ros.imaging.resize.interpolation import cubic
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.gbvs.dkl import display_light, opponent_planes
from saliency_ros.models.gbvs.walk import Walk
from saliency_ros.settings import setting


@dataclass(frozen=True, kw_only=True)
class Gbvs(Model):
    """Random walks over maps of intensity, orientation and colour, which linger where a map is unusual.

    Harel, Koch and Perona (NIPS 2006), with the later defaults of their program: absolute differences,
    a power in place of the second walk, and DKL colours. A grey picture has no colour maps.

    Unlike the authors, we enlarge a picture with a side under 128 pixels first, use a fit to their display
    curves, cut the Gabor kernels' faint corners, ignore differences that are only rounding error, and take
    the equilibrium of a walk that never settles. Each walk ends within about `tolerance` of theirs.
    """

    grid_size: int = setting(32, "Nodes of the graph along the longer side.", limits=(8, 48))
    sigma: float = setting(0.15, "Reach of the walk, as a share of the grid's mean side.", limits=(0.05, 1))
    tolerance: float = setting(1e-4, "Length of the step at which a walk stops.", limits=(1e-6, 0.1))
    power: float = setting(1.5, "Power of each activation; a higher one sharpens peaks.", limits=(0.5, 4))
    border: int = setting(4, "Width of the fade towards the border, in nodes.", limits=(0, 24))
    blur: float = setting(0.02, "Deviation of the last blur, as a share of the longer side.", limits=(0, 0.2))

    def compute(self, image: CameraImage) -> Map:
        picture = enlarged_to(image.rgb, MIN_SIDE_PX)
        plan = _plan(self, picture.shape[:2], image.rgb.shape[:2])
        activations = plan.walk(_features(picture, plan))
        return enlarge_and_stretch((activations ** np.float32(self.power)).sum(axis=0), plan.finish)


class _Level:
    """Takes the features of one level of the pyramid to the grid."""

    def __init__(self, shape: Shape, grid: Shape) -> None:
        shrinks = list(map(cubic, shape, grid))
        fades = map(diagonal, border_fade(shape, RADIUS))
        self.shrink = Separable.of(*shrinks)
        self.fade_and_shrink = Separable.of(*map(matmul, shrinks, fades))


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: Gbvs, picture: Shape, frame: Shape) -> None:
        rows, columns = (max(round_half_up(model.grid_size * side / max(picture)), 1) for side in picture)
        grid = rows, columns
        self.levels = [_Level(shape, grid) for shape in level_shapes(picture)]
        self.walk = Walk(grid, model.sigma * (rows + columns) / 2, model.tolerance)
        smooth = fade_and_blur(grid, model.border, model.blur * model.grid_size)
        self.finish = Separable.of(*map(matmul, map(cubic, grid, frame), smooth))


_plan = lru_cache(maxsize=16)(_Plan)


def _features(rgb: Rgb, plan: _Plan) -> Floats:
    """Return the intensity, the four orientations and the three colours of each level, on the grid."""
    levels = feature_levels(rgb)
    first = levels[0].planes
    is_grey = np.array_equal(first[1], first[2]) and np.array_equal(first[2], first[3])
    features = []
    for level, (planes, energies) in zip(plan.levels, levels, strict=True):
        features += [level.shrink(planes[:1]), level.fade_and_shrink(energies)]
        if not is_grey:
            features.append(opponent_planes(level.shrink(display_light(planes[1:]))))
    return np.concatenate(features)
