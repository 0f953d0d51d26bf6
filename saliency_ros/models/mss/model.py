"""The settings and the steps of `mss`."""

from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import pairwise
from operator import matmul

import numpy as np

from saliency_ros.arrays import Floats, Map, Rgb, Shape
from saliency_ros.imaging.banded import Band, smoothing
from saliency_ros.imaging.blocks import Separable
from saliency_ros.imaging.resize.interpolation import linear
from saliency_ros.imaging.resize.reduction import picture_step, reduce_picture
from saliency_ros.imaging.resize.stretch import enlarge_and_stretch
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.mss.symmetry import Symmetry
from saliency_ros.settings import setting
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import Lanes

_TAPS = np.array([1.0, 2.0, 1.0])


@dataclass(frozen=True, kw_only=True)
class MultiScaleSymmetry(Model):
    """How strongly the gradients around each point mirror each other, summed over levels of a pyramid.

    Kootstra, Nederveen and de Boer, "Paying attention to symmetry", BMVC 2008, as in the program of
    Kootstra, Bergström and Kragic (ICPR 2010): the isotropic operator on intensity, with no normalisation
    of the single levels. As there, red and blue trade their weights in the intensity, and the map fades
    towards the border. A frame too small to hold a pair of pixels at the first level gives zeros.

    Unlike the authors, we compute cosines and logarithms without tables, and have no radial option.
    """

    first_level: int = setting(3, "Halvings of the picture that give the finest level.", limits=(1, 5))
    levels: int = setting(3, "Levels of the pyramid that are summed.", limits=(1, 6))
    inner_radius: int = setting(3, "Least distance of a pair from its middle, in samples.", limits=(1, 12))
    rings: int = setting(5, "Square rings of pairs, from that distance outwards.", limits=(1, 16))
    sigma: float = setting(16.0, "Deviation of the weight on a pair's length, in samples.", limits=(2, 100))

    def compute(self, image: CameraImage) -> Map:
        plan = _plan(self, image.rgb.shape[:2])
        grey = np.empty((1, *plan.shape), np.float32)
        _reduce(image.rgb, plan.first_step, grey)
        total = plan.symmetry(grey[0])
        for shrink, enlarge in plan.coarser:
            grey = shrink(grey)
            total += enlarge(plan.symmetry(grey[0])[None])[0]
        return enlarge_and_stretch(total, plan.enlargement)


class _Plan:
    """All that depends only on the settings and the frame's size."""

    def __init__(self, model: MultiScaleSymmetry, frame: Shape) -> None:
        vertical, horizontal = (_halvings(side, model.first_level) for side in frame)
        self.first_step = picture_step(vertical, horizontal)
        self.shape = len(vertical), len(horizontal)
        # As in the authors' program, these sides are rounded half to even, and those before rounded down.
        shapes = [[max(round(side / 2**level), 1) for side in self.shape] for level in range(model.levels)]
        self.coarser = [
            (Separable.of(*map(_reduction, finer, shape)), Separable.of(*map(linear, shape, self.shape)))
            for finer, shape in pairwise(shapes)
        ]
        self.symmetry = Symmetry(model.inner_radius, model.inner_radius + model.rings - 1, model.sigma)
        self.enlargement = Separable.of(*map(linear, self.shape, frame))


_plan = lru_cache(maxsize=16)(_Plan)


def _reduction(inputs: int, outputs: int) -> Band:
    return linear(inputs, outputs) @ smoothing(_TAPS, inputs)


def _halvings(length: int, count: int) -> Band:
    lengths = [max(length >> level, 1) for level in range(count + 1)]
    steps = [_reduction(inputs, outputs) for inputs, outputs in pairwise(lengths)]
    return reduce(matmul, reversed(steps))


@kernel_part
def _planes(red: Lanes, green: Lanes, blue: Lanes, scale: float) -> tuple[Lanes]:
    """Return the intensity times `scale`."""
    grey = 0.114 * scale * red + 0.587 * scale * green + 0.299 * scale * blue
    return (grey,)


@kernel
def _reduce(rgb: Rgb, step: Separable, out: Floats) -> None:
    reduce_picture(rgb, step, _planes, 1 / 256, out)
