"""The transpose of a square of lanes, made with shuffles where Numba would move one number at a time."""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.core.cgutils import ir
from numba.extending import intrinsic

from saliency_ros.arrays import Floats
from saliency_ros.imaging.lanes import LANES

_INT = ir.IntType(32)
_ROW = ir.VectorType(ir.FloatType(), LANES)
_HALF = LANES // 2


def _interleave(builder: Any, a: Any, b: Any, start: int) -> Any:
    """Return a[start], b[start], a[start + 1], b[start + 1], and so on."""
    order = [start + lane // 2 + lane % 2 * LANES for lane in range(LANES)]
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, LANES)(order))


def _typed_transpose(_context: Any, tile: Any) -> tuple[Any, Callable[..., Any]]:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.bitcast(
            context.make_array(tile)(context, builder, arguments[0]).data, _ROW.as_pointer()
        )
        pointers = [builder.gep(first, [_INT(row)]) for row in range(LANES)]
        rows = [builder.load(pointer, align=1) for pointer in pointers]
        # Each round rotates the bits of (row, column) by one, until the two have changed places.
        for _ in range(LANES.bit_length() - 1):
            rows = [
                _interleave(builder, rows[i], rows[i + _HALF], at) for i in range(_HALF) for at in (0, _HALF)
            ]
        for row, pointer in zip(rows, pointers, strict=True):
            builder.store(row, pointer, align=1)
        return context.get_dummy_value()

    return types.void(tile), generate


# Only inside a kernel: transpose, in place, a contiguous array of LANES x LANES float32.
transpose_tile = cast("Callable[[Floats], None]", intrinsic(_typed_transpose))
