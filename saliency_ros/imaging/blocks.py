"""Products A·M·Bᵀ with banded A and B, cut into dense blocks whose sums stay in registers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.imaging.banded import Band, Indices
from saliency_ros.imaging.kernel import kernel
from saliency_ros.imaging.lanes import LANES, REGISTERS, Lanes, kernel_part, load, load_one, registers, store

_NEGLIGIBLE = 1e-12  # a smaller weight adds nothing, and could make slow, denormal products


class Blocks(NamedTuple):
    """Output i of block b is the sum over t of `weights[b, t, i]` times input `spans[b, 0] + t`."""

    weights: Floats
    spans: Indices  # for each block, its first input and the number of inputs
    outputs: int

    @staticmethod
    def of(band: Band, size: int) -> Blocks:
        """Cut a matrix into blocks of `size` outputs. The spare outputs of the last block repeat the last."""
        outputs = np.minimum(np.arange(len(band) + -len(band) % size), len(band) - 1).reshape(-1, size)
        sources = band.sources[outputs]
        first = sources.min(axis=(1, 2))
        counts = sources.max(axis=(1, 2)) - first + 1
        weights = np.zeros((len(outputs), counts.max(), size))
        block, output = np.indices(outputs.shape)[..., None]
        np.add.at(weights, (block, sources - first[block], output), band.weights[outputs])
        weights[np.abs(weights) < _NEGLIGIBLE] = 0
        return Blocks(weights.astype(np.float32), np.column_stack([first, counts]), len(band))


class Separable(NamedTuple):
    """A linear map that acts on the two axes in turn."""

    vertical: Blocks
    horizontal: Blocks

    @staticmethod
    def of(vertical: Band, horizontal: Band) -> Separable:
        """Prepare the matrices of the two axes."""
        return Separable(Blocks.of(vertical, REGISTERS), Blocks.of(horizontal, LANES))

    def __call__(self, maps: Floats, out: Floats | None = None) -> Floats:
        """Apply it to each of a contiguous stack of maps."""
        if out is None:
            out = np.empty((len(maps), self.vertical.outputs, self.horizontal.outputs), np.float32)
        _apply(self, maps, out)
        return out


@kernel
def _apply(matrices: Separable, maps: Floats, out: Floats) -> None:
    between = np.empty((out.shape[1], maps.shape[2]), np.float32)
    for index in range(len(maps)):
        apply_vertical(matrices.vertical, maps[index], between)
        apply_horizontal(matrices.horizontal, between, out[index])


@kernel_part
def vertical_tile(weights: Floats, block: int, first: int, count: int, source: Floats, x: int) -> Lanes:
    """Return the registers that hold one block's rows of A·source, from column `x` onwards."""
    sums = registers()
    for tap in range(count):
        row = load(source, (first + tap, x))
        for i in range(REGISTERS):
            sums[i] += load_one(weights, (block, tap, i)) * row
    return sums


@kernel
def apply_vertical(matrix: Blocks, source: Floats, out: Floats) -> None:
    """Set `out` to A·source."""
    weights, spans, height = matrix
    for block in range(len(spans)):
        first, count = spans[block, 0], spans[block, 1]
        for x in range(0, source.shape[1], LANES):
            sums = vertical_tile(weights, block, first, count, source, x)
            for i in range(REGISTERS):
                store(out, (min(block * REGISTERS + i, height - 1), x), sums[i])


@kernel
def apply_horizontal(matrix: Blocks, source: Floats, out: Floats) -> None:
    """Set `out` to source·Bᵀ."""
    weights, spans, _ = matrix
    last = len(source) - 1
    for top in range(0, len(source), REGISTERS):
        for block in range(len(spans)):
            first, count = spans[block, 0], spans[block, 1]
            sums = registers()
            for tap in range(count):
                column = load(weights, (block, tap, 0))
                for i in range(REGISTERS):
                    sums[i] += load_one(source, (min(top + i, last), first + tap)) * column
            for i in range(REGISTERS):
                store(out, (min(top + i, last), block * LANES), sums[i])
