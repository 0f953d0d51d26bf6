"""Products A·M·Bᵀ with banded A and B, cut into dense blocks whose sums stay in registers."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.imaging.banded import Band, Indices
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import (
    LANES,
    REGISTERS,
    Lanes,
    load,
    load_one,
    load_whole,
    prevent_unrolling,
    registers,
    store,
)
from saliency_ros.simd.prefetch import prefetch

_AHEAD_BYTES = 256
_NEGLIGIBLE = 1e-12  # a smaller weight adds nothing, and could make slow, denormal products


class Blocks(NamedTuple):
    """Output i of block b is the sum over t of `weights[b, t, i]` times input `spans[b, 0] + t`."""

    weights: Floats
    spans: Indices  # for each block: first input, number of inputs, first block with equal weights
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
        singles = weights.astype(np.float32)
        # Most blocks of a filter are equal. Reading only one of them keeps the weights in the CPU's cache.
        seen: dict[bytes, int] = {}
        first_equals = [seen.setdefault(one.tobytes(), index) for index, one in enumerate(singles)]
        return Blocks(singles, np.column_stack([first, counts, first_equals]), len(band))


class Separable(NamedTuple):
    """A linear map that acts on the two axes in turn."""

    vertical: Blocks
    horizontal: Blocks

    @staticmethod
    def of(vertical: Band, horizontal: Band) -> Separable:
        """Prepare the matrices of the two axes."""
        return Separable(Blocks.of(vertical, REGISTERS), Blocks.of(horizontal, LANES))

    def __call__(self, maps: Floats, out: Floats | None = None) -> Floats:
        """Apply it to each of a contiguous stack of maps, which `out` must not overlap."""
        if out is None:
            out = np.empty((len(maps), self.vertical.outputs, self.horizontal.outputs), np.float32)
        _apply(self, maps, out)
        return out


@kernel
def _apply(matrices: Separable, maps: Floats, out: Floats) -> None:
    """Take each block of rows through both axes, so that nothing of a map's size lies in between."""
    weights, spans, height = matrices.vertical
    strip = np.empty((REGISTERS, maps.shape[2]), np.float32)
    for index in range(len(maps)):
        source = maps[index]
        for block in range(len(spans)):
            first, count = spans[block, 0], spans[block, 1]
            for x in range(0, source.shape[1], LANES):
                sums = vertical_tile(weights, block, first, count, source, x)
                for i in range(REGISTERS):
                    store(strip, (i, x), sums[i])
            top = block * REGISTERS
            _rows_horizontal(matrices.horizontal, strip, 0, out[index], top, min(REGISTERS, height - top))


@kernel_part
def vertical_tile(weights: Floats, block: int, first: int, count: int, source: Floats, x: int) -> Lanes:
    """Return the registers that hold one block's rows of A·source, from column `x` onwards."""
    sums = registers()
    # The processor's own prefetcher does not follow a walk down many rows.
    ahead = np.intp(source.ctypes.data) + x * source.itemsize + _AHEAD_BYTES
    for tap in range(count):
        prevent_unrolling()
        prefetch(ahead + (first + tap) * source.strides[0])
        row = load(source, (first + tap, x))
        for i in range(REGISTERS):
            sums[i] += load_one(weights, (block, tap, i)) * row
    return sums


@kernel
def apply_horizontal(matrix: Blocks, source: Floats, out: Floats) -> None:
    """Set `out` to source·Bᵀ."""
    for top in range(0, len(source), REGISTERS):
        _rows_horizontal(matrix, source, top, out, top, min(REGISTERS, len(source) - top))


@kernel_part
def _rows_horizontal(matrix: Blocks, source: Floats, top: int, out: Floats, out_top: int, rows: int) -> None:
    """Multiply up to `REGISTERS` rows by Bᵀ."""
    weights, spans, _ = matrix
    for block in range(len(spans)):
        first, count, first_equal = spans[block, 0], spans[block, 1], spans[block, 2]
        sums = registers()
        for tap in range(count):
            prevent_unrolling()
            column = load_whole(weights, (first_equal, tap, 0))
            for i in range(REGISTERS):
                sums[i] += load_one(source, (top + min(i, rows - 1), first + tap)) * column
        for i in range(REGISTERS):
            store(out, (out_top + min(i, rows - 1), block * LANES), sums[i])
