"""Lanes read as integers: pairs of 16-bit values for distances, and keys for ranking them.

The bits travel in the float32 lanes of `lanes`, whose loads and stores leave them as they are.
A key is a float32 that is not negative, with an index in place of its lowest bits. Read as integers, keys
have the order of their values, and equal values that of their indices.
"""

from typing import Any

from numba import types
from numba.core.cgutils import ir

from saliency_ros.simd.lanes import INT, INT_VECTOR, LANES, call_llvm, intrinsic

_PAIRS = ir.VectorType(ir.IntType(16), 2 * LANES)

# For each width of the lanes, the x86 feature and instruction that multiply pairs and add the products.
_MULTIPLY_ADD = {16: ("+avx512bw", "llvm.x86.avx512.pmaddw.d.512"), 8: ("+avx2", "llvm.x86.avx2.pmadd.wd")}


def _squared_lengths(context: Any, builder: Any, pairs: Any) -> Any:
    """Return a² + b² of each pair. We name the instruction, because older LLVM does not find it."""
    feature, name = _MULTIPLY_ADD[LANES]
    _, _, features = context.codegen().magic_tuple()
    if feature in features.split(","):
        return call_llvm(builder, name, INT_VECTOR, [pairs, pairs])
    wide = builder.sext(pairs, ir.VectorType(INT, 2 * LANES))
    squares = builder.mul(wide, wide)
    picks = (INT_VECTOR(list(range(first, 2 * LANES, 2))) for first in (0, 1))
    return builder.add(*(builder.shuffle_vector(squares, squares, pick) for pick in picks))


@intrinsic
def add_squared_differences(_: Any, sums: Any, left: Any, right: Any) -> Any:
    """Add to each int32 sum the squared distance of two pairs of int16. Nothing may overflow."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        difference = builder.sub(builder.bitcast(args[1], _PAIRS), builder.bitcast(args[2], _PAIRS))
        total = builder.add(
            builder.bitcast(args[0], INT_VECTOR), _squared_lengths(context, builder, difference)
        )
        return builder.bitcast(total, args[0].type)

    return sums(sums, left, right), emit


@intrinsic
def to_floats(_: Any, sums: Any) -> Any:
    """Return the values of int32 lanes as floats."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.sitofp(builder.bitcast(args[0], INT_VECTOR), args[0].type)

    return sums(sums), emit


@intrinsic
def make_keys(_: Any, values: Any, value_bits: Any, indices: Any) -> Any:
    """Return (values & value_bits) | indices."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        value, mask, index = (builder.bitcast(arg, INT_VECTOR) for arg in args)
        return builder.bitcast(builder.or_(builder.and_(value, mask), index), args[0].type)

    return values(values, value_bits, indices), emit


@intrinsic
def in_order(_: Any, left: Any, right: Any) -> Any:
    """Return the smaller and the larger key of each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b = (builder.bitcast(arg, INT_VECTOR) for arg in args)
        pair = [builder.select(builder.icmp_signed(order, a, b), a, b) for order in "<>"]
        keys = [builder.bitcast(bits, args[0].type) for bits in pair]
        return context.make_tuple(builder, signature.return_type, keys)

    return types.UniTuple(left, 2)(left, right), emit
