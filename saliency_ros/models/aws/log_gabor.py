"""The energies of a bank of one-lobed log-Gabor filters, computed only at the nodes of a grid.

Taking every s-th sample of a response adds up the s segments of its spectrum. So the filtered spectrum
is folded to the grid's size first, and the inverse transform is small, yet the samples are exact.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats
from saliency_ros.imaging.banded import round_half_up
from saliency_ros.imaging.gaussian import bell
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, load, registers, store

_MARGIN_PX = 64
_NEGLIGIBLE = 1e-9  # a smaller gain adds nothing, and could make slow, denormal products


class Sampling(NamedTuple):
    """One axis of a frame, shrunk to `nodes` cells of `stride` samples each: 1, 2, 3 or 4."""

    frame_px: int
    nodes: int
    stride: int

    @property
    def samples(self) -> int:
        """The length of the shrunken axis."""
        return self.nodes * self.stride


class _PaddedAxis:
    """One axis with its mirrored margins, before and after folding."""

    def __init__(self, sampling: Sampling) -> None:
        frame_px, nodes, stride = sampling
        density = sampling.samples / frame_px
        self.folded = _fast_length(nodes + round_half_up(2 * _MARGIN_PX * density / stride))
        self.length = stride * self.folded
        self.first_node = (self.folded - nodes) // 2
        self.before = self.first_node * stride - (stride - 1) // 2  # a node is in the middle of its cell
        self.after = self.length - sampling.samples - self.before
        self.frequencies = (np.fft.fftfreq(self.length) * density).astype(np.float32)  # per frame pixel


def _fast_length(least: int) -> int:
    """Return the smallest product of twos and threes that is at least `least`."""
    exponents = range(least.bit_length() + 1)
    return int(min(n for twos in exponents for threes in exponents if (n := 2**twos * 3**threes) >= least))


class LogGabor:
    """Filters exp(−ln²(f·w) / 2 ln²(bandwidth)) · exp(−(θ − θₒ)² / 2 spread²) for planes of one size.

    There are at most `REGISTERS` wavelengths w, in pixels of the frame. The directions θₒ share a half turn.
    """

    def __init__(
        self,
        rows: Sampling,
        columns: Sampling,
        *,
        wavelengths_px: Sequence[float],
        bandwidth: float,
        directions: int,
        spread_deg: float,
    ) -> None:
        self._grid = rows.nodes, columns.nodes
        self._y, self._x = y, x = _PaddedAxis(rows), _PaddedAxis(columns)
        self._segments = (y.length // y.folded, y.folded, x.length // x.folded, x.folded)
        rightwards, upwards = x.frequencies, -y.frequencies[:, None]
        with np.errstate(divide="ignore"):
            log_frequency = np.log(np.hypot(rightwards, upwards))
        angle = np.arctan2(upwards, rightwards)
        turns = (angle - math.pi * index / directions for index in range(directions))
        self._rings = np.stack(
            [self._gaussian(log_frequency + math.log(w), math.log(bandwidth)) for w in wavelengths_px]
        )
        self._lobes = np.stack(
            [
                self._gaussian((turn + math.pi) % math.tau - math.pi, math.radians(spread_deg))
                for turn in turns
            ]
        )

    def _gaussian(self, distance: NDArray[np.floating[Any]], sigma: float) -> Floats:
        gain = bell(distance, sigma)
        return np.where(gain < _NEGLIGIBLE, np.float32(0), gain).reshape(self._segments)

    def energies(self, plane: Floats, scales: slice) -> Iterator[Floats]:
        """Yield, for each direction, the moduli of the responses as scales x nodes, up to a factor."""
        y, x = self._y, self._x
        rings = self._rings[scales]
        folded = np.empty((len(self._lobes), len(rings), 2, y.folded, x.folded), np.float32)
        _filter_and_fold(self._spectrum(plane), self._lobes, rings, folded)
        pairs = np.empty((y.folded, x.folded, 2), np.float32)
        for direction in folded:
            energies = np.empty((len(rings), *self._grid), np.float32)
            for (real, imaginary), energy in zip(direction, energies, strict=True):
                cv2.idft(cv2.merge((real, imaginary), pairs), pairs)
                _modulus(pairs.reshape(y.folded, -1), y.first_node, x.first_node, energy)
            yield energies.reshape(len(rings), -1)

    def _spectrum(self, plane: Floats) -> Floats:
        """Return the real and the imaginary part, with each axis split into its segments."""
        y, x = self._y, self._x
        padded = cv2.copyMakeBorder(plane, y.before, y.after, x.before, x.after, cv2.BORDER_REFLECT)
        parts = np.empty((2, y.length, x.length), np.float32)
        cv2.split(cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT), list(parts))
        return parts.reshape(2, *self._segments)


@kernel
def _filter_and_fold(spectrum: Floats, lobes: Floats, rings: Floats, folded: Floats) -> None:
    """For each lobe (angular gain) and ring (radial gain), add up the segments of spectrum · lobe · ring."""
    directions, segments_down, height, segments_across, width = lobes.shape
    for y, direction in np.ndindex(height, directions):  # the directions share a row while it is cached
        for x in range(0, width, LANES):
            reals, imaginaries = registers(), registers()
            for i in range(segments_down):
                for j in range(segments_across):
                    gain = load(lobes, (direction, i, y, j, x))
                    real = load(spectrum, (0, i, y, j, x)) * gain
                    imaginary = load(spectrum, (1, i, y, j, x)) * gain
                    for scale in range(REGISTERS):
                        if scale < len(rings):
                            ring = load(rings, (scale, i, y, j, x))
                            reals[scale] += real * ring
                            imaginaries[scale] += imaginary * ring
            for scale in range(REGISTERS):
                if scale < len(rings):
                    store(folded, (direction, scale, 0, y, x), reals[scale])
                    store(folded, (direction, scale, 1, y, x), imaginaries[scale])


@kernel
def _modulus(pairs: Floats, top: int, left: int, out: Floats) -> None:
    """Set `out` to the moduli of a window of interleaved complex numbers."""
    for y in range(len(out)):
        row = pairs[top + y, 2 * left :]
        for x in range(out.shape[1]):
            out[y, x] = np.sqrt(row[2 * x] * row[2 * x] + row[2 * x + 1] * row[2 * x + 1])
