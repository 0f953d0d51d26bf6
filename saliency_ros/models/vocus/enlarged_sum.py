"""The sum of maps of different sizes, each enlarged to a common one, which is written only once."""

from collections.abc import Sequence

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.imaging.banded import Indices
from saliency_ros.imaging.blocks import Separable, apply_horizontal, vertical_tile
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, registers, store


class EnlargedSum:
    """Σ Aₖ·Mₖ·Bₖᵀ. The products Mₖ·Bₖᵀ are stacked, and one pass applies all Aₖ to the stack."""

    def __init__(self, enlargements: Sequence[Separable], heights: Sequence[int]) -> None:
        verticals, self._horizontals = zip(*enlargements, strict=True)
        self.shape = verticals[0].outputs, self._horizontals[0].outputs
        self._tops = np.cumsum([0, *heights]).tolist()
        taps = max(vertical.weights.shape[1] for vertical in verticals)
        self._weights = np.zeros((len(verticals), len(verticals[0].spans), taps, REGISTERS), np.float32)
        self._spans = np.stack([vertical.spans for vertical in verticals])
        for index, vertical in enumerate(verticals):
            self._weights[index, :, : vertical.weights.shape[1]] = vertical.weights
            self._spans[index, :, 0] += self._tops[index]

    def __call__(self, maps: Sequence[Floats], out: Floats) -> None:
        """Set `out` to the sum for these maps, which have the heights given before."""
        stack = np.empty((self._tops[-1], self.shape[1]), np.float32)
        for small, horizontal, top in zip(maps, self._horizontals, self._tops[:-1], strict=True):
            apply_horizontal(horizontal, small, stack[top : top + len(small)])
        _sum_vertical(self._weights.reshape(-1, *self._weights.shape[2:]), self._spans, stack, out)


@kernel
def _sum_vertical(weights: Floats, spans: Indices, stack: Floats, out: Floats) -> None:
    terms, blocks, _ = spans.shape
    for block in range(blocks):
        for x in range(0, out.shape[1], LANES):
            total = registers()
            for term in range(terms):
                first, count = spans[term, block, 0], spans[term, block, 1]
                sums = vertical_tile(weights, term * blocks + block, first, count, stack, x)
                for i in range(REGISTERS):
                    total[i] += sums[i]
            for i in range(REGISTERS):
                store(out, (min(block * REGISTERS + i, len(out) - 1), x), total[i])
