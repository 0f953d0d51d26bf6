"""The transpose of a square of lanes, made with shuffles where Numba would move one number at a time."""

from typing import Any

from numba import types

from saliency_ros.simd.lanes import INT, INT_VECTOR, LANES, VECTOR, Typed, intrinsic

_HALF = LANES // 2


def _interleave(builder: Any, a: Any, b: Any, start: int) -> Any:
    """Return a[start], b[start], a[start + 1], b[start + 1], and so on."""
    order = [start + lane // 2 + lane % 2 * LANES for lane in range(LANES)]
    return builder.shuffle_vector(a, b, INT_VECTOR(order))


@intrinsic
def transpose_tile(_: Any, tile: Any) -> Typed:
    """Transpose, in place, a contiguous array of LANES x LANES float32."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.bitcast(
            context.make_array(tile)(context, builder, arguments[0]).data, VECTOR.as_pointer()
        )
        pointers = [builder.gep(first, [INT(row)]) for row in range(LANES)]
        rows = [builder.load(pointer, align=1) for pointer in pointers]
        # Each round rotates the bits of (row, column) by one, until the two have changed places.
        for _ in range(LANES.bit_length() - 1):
            rows = [
                _interleave(builder, rows[i], rows[i + _HALF], at) for i in range(_HALF) for at in (0, _HALF)
            ]
        for row, pointer in zip(rows, pointers, strict=True):
            builder.store(row, pointer, align=1)
        return context.get_dummy_value()

    return types.void(tile), emit
