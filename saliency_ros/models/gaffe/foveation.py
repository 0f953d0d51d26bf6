"""A picture's luminance as an eye fixed on its middle resolves it (Geisler and Perry, 1998)."""

import math

import numpy as np

from saliency_ros.arrays import Floats, Rgb, Shape
from saliency_ros.imaging.banded import Indices
from saliency_ros.imaging.blocks import Blocks, Separable, apply_horizontal, vertical_tile
from saliency_ros.models.gaffe.mirrored import mirrored_gaussian
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, load, load_pixels, maximum, store

_SIGMAS_PX = (0, 0.75, 1.5, 3, 6, 12)  # of the levels of blur
_HALF_RESOLUTION_DEG = 2.3
_FOVEAL_CYCLES_PER_DEG = math.log(64) / 0.106


class Foveation:
    """For frames of one size: blends, at each pixel, the two levels of blur nearest to the eye's."""

    def __init__(self, shape: Shape, pixels_per_degree: float) -> None:
        self._levels = _blur_levels(shape, pixels_per_degree)
        self._runs = _runs(self._levels, shape[0])
        self._blurs = tuple(
            Separable.of(*(mirrored_gaussian(sigma, side, side) for side in shape)) for sigma in _SIGMAS_PX
        )

    def __call__(self, rgb: Rgb, scratch: Floats, out: Floats) -> None:
        """Set `out` to the foveated luminance, in [0, 1]. `scratch` has the same shape."""
        _luminance(rgb, scratch)
        _foveate(scratch, self._blurs, self._levels, self._runs, out)


def _blur_levels(shape: Shape, pixels_per_degree: float) -> Floats:
    """Return log₂(Nyquist frequency / highest visible frequency) for the upper half; the lower mirrors it."""
    y, x = (np.arange(side, dtype=np.float32) - (side - 1) / 2 for side in shape)
    eccentricity = np.hypot(y[: (len(y) + 1) // 2, None], x) / pixels_per_degree
    visible = _FOVEAL_CYCLES_PER_DEG / (1 + eccentricity / _HALF_RESOLUTION_DEG)
    levels: Floats = np.clip(np.log2(0.5 * pixels_per_degree / visible), 0, len(_SIGMAS_PX) - 1)
    return levels


def _runs(upper_levels: Floats, height: int) -> Indices:
    """Return (band of rows, level, first tile, end tile) for each run of tiles that needs a level."""
    rows = np.minimum(np.arange(height), np.arange(height)[::-1])
    lefts = np.arange(0, upper_levels.shape[1], LANES)
    lowest, highest = (
        extreme.reduceat(extreme.reduceat(upper_levels, lefts, axis=1)[rows], np.arange(0, height, REGISTERS))
        for extreme in (np.minimum, np.maximum)
    )
    level = np.arange(len(_SIGMAS_PX))[:, None]
    needed = (lowest[:, None] < level + 1) & (highest[:, None] > level - 1)
    edges = np.argwhere(np.diff(needed, prepend=False, append=False))
    return np.ascontiguousarray(np.column_stack([edges[::2], edges[1::2, 2]]))


@kernel
def _luminance(rgb: Rgb, out: Floats) -> None:
    for y in range(len(out)):
        for x in range(0, out.shape[1], LANES):
            red, green, blue = load_pixels(rgb, (y, x, 0))
            store(out, (y, x), red * (0.299 / 255) + green * (0.587 / 255) + blue * (0.114 / 255))


@kernel
def _foveate(sharp: Floats, blurs: tuple[Separable, ...], levels: Floats, runs: Indices, out: Floats) -> None:
    """Blur each run of tiles at its level, and add it to its band of rows."""
    strip = np.empty((REGISTERS, sharp.shape[1]), np.float32)
    blurred = np.empty((REGISTERS, sharp.shape[1]), np.float32)
    for run in range(len(runs)):
        band, level, first, end = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        if run == 0 or band != runs[run - 1, 0]:
            out[band * REGISTERS : (band + 1) * REGISTERS].fill(0)
        vertical, (weights, spans, width) = blurs[level]
        _blur_band(vertical, band, sharp, spans[first, 0], spans[end - 1, 0] + spans[end - 1, 1], strip)
        apply_horizontal(Blocks(weights, spans[first:end], width), strip, blurred)
        _add_level(blurred, level, levels, band * REGISTERS, first * LANES, end * LANES, out)


@kernel
def _blur_band(vertical: Blocks, band: int, sharp: Floats, left: int, right: int, strip: Floats) -> None:
    weights, spans, _ = vertical
    for x in range(left - left % LANES, right, LANES):
        sums = vertical_tile(weights, band, spans[band, 0], spans[band, 1], sharp, x)
        for i in range(REGISTERS):
            store(strip, (i, x), sums[i])


@kernel
def _add_level(
    blurred: Floats, level: int, levels: Floats, top: int, left: int, right: int, out: Floats
) -> None:
    """Add a blurred run with the weight max(1 − |the pixel's level − this level|, 0)."""
    for y in range(top, min(top + REGISTERS, len(out))):
        upper = min(y, len(out) - 1 - y)
        for x in range(left, right, LANES):
            weight = maximum(1 - abs(load(levels, (upper, x)) - level), 0)
            store(out, (y, x), load(out, (y, x)) + weight * load(blurred, (y - top, x - left)))
