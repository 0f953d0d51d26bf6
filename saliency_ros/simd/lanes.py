"""A vector of floats as one value inside a kernel, for loops that must keep their sums in registers.

Numba vectorises only long innermost loops, and the rows of a saliency model are short. Lanes take + - * /
and `abs`, with each other or with a number; LLVM splits them into whatever vectors the processor has.
Nothing here can be called from Python. Indices are tuples and never count from the end.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from numba import config, extending, types
from numba.core import cgutils, codegen
from numba.core.cgutils import ir

# The cache keeps a file for each set of processor features, so a cached kernel always has this width.
_FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
LANES = 16 if "+avx512f" in _FEATURES else 8
REGISTERS = 8  # sums that a loop advances side by side: enough to keep two multiply-add units busy

Lanes: TypeAlias = Any
Typed: TypeAlias = tuple[Any, Callable[..., Any]]  # a signature, and the function that emits its code

intrinsic: Callable[[Callable[..., Typed]], Callable[..., Any]] = extending.intrinsic
INT = ir.IntType(32)
VECTOR = ir.VectorType(ir.FloatType(), LANES)
INT_VECTOR = ir.VectorType(INT, LANES)
# Spreads packed RGB bytes to one 32-bit word a pixel, from which shifts then take the three channels.
_PIXEL_WORDS = [3 * pixel + channel for pixel in range(LANES) for channel in (0, 1, 2, 2)]


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
extending.register_model(_LanesType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, VECTOR)
)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Typed:
    """Read float32 lanes from `index` onwards. Those past the end of the row are 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, shape, position = _locate(context, builder, signature, args)
        return _read(builder, pointer, builder.sub(shape[-1], position[-1]), VECTOR)

    return _lanes(array, index), emit


@intrinsic
def load_whole(_: Any, array: Any, index: Any) -> Typed:
    """Read as `load` does, but with no check for the row's end. The memory after the row must exist."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _locate(context, builder, signature, args)[0]
        return builder.load(builder.bitcast(pointer, VECTOR.as_pointer()), align=1)

    return _lanes(array, index), emit


@intrinsic
def load_one(_: Any, array: Any, index: Any) -> Typed:
    """Read one float32 into every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _repeat(builder, builder.load(_locate(context, builder, signature, args)[0]), LANES)

    return _lanes(array, index), emit


@intrinsic
def load_pixels(_: Any, rgb: Any, index: Any) -> Typed:
    """Read the red, green and blue lanes of a picture from (y, x, 0) onwards, as `load` does."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, shape, position = _locate(context, builder, signature, args)
        remaining = builder.mul(builder.sub(shape[1], position[1]), shape[1].type(3))
        packed = _read(builder, pointer, remaining, ir.VectorType(ir.IntType(8), 3 * LANES))
        words = builder.bitcast(_shuffle(builder, packed, _PIXEL_WORDS), INT_VECTOR)
        channels = [builder.and_(builder.lshr(words, INT_VECTOR(8 * at)), INT_VECTOR(255)) for at in range(3)]
        return cgutils.pack_array(builder, [builder.sitofp(channel, VECTOR) for channel in channels])

    return types.UniTuple(_lanes, 3)(rgb, index), emit


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Typed:
    """Write lanes from `index` onwards. Those past the end of the row are dropped."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer, shape, position = _locate(context, builder, signature, args)
        pointer = builder.bitcast(pointer, VECTOR.as_pointer())
        remaining = builder.sub(shape[-1], position[-1])
        with _whole_or_part(builder, remaining, LANES) as (whole, part):
            with whole:
                builder.store(args[2], pointer, align=1)
            with part:
                operands = [args[2], pointer, INT(1), _first(builder, remaining, LANES)]
                call_llvm(builder, f"llvm.masked.store.v{LANES}f32.p0v{LANES}f32", ir.VoidType(), operands)

    return types.void(array, index, lanes), emit


@intrinsic
def filled(_: Any, number: Any) -> Typed:
    """Return lanes that all hold one number."""
    return _lanes(number), lambda context, builder, _, args: _as_lanes(context, builder, args[0], number)


@intrinsic
def registers(_: Any) -> Typed:
    """Return a list of `REGISTERS` zeroed lanes, which lives on the kernel's stack.

    Loops over it need constant bounds, so that they unroll.
    """

    def emit(_context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        with builder.goto_entry_block():
            block = builder.alloca(ir.ArrayType(VECTOR, REGISTERS))
        for slot in range(REGISTERS):
            builder.store(VECTOR(None), cgutils.gep_inbounds(builder, block, 0, slot))
        return cgutils.gep_inbounds(builder, block, 0, 0)

    return types.CPointer(_lanes)(), emit


@intrinsic
def prevent_unrolling(_: Any) -> Typed:
    """Keep LLVM from unrolling this loop, which would push its sums out of the registers."""

    def emit(_context: Any, builder: Any, _signature: Any, _args: Any) -> None:
        nothing = builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        # LLVM unrolls no convergent loop of unknown length. `set.add` skips the check of names
        # in older llvmlite, which does not know this attribute.
        set.add(nothing.attributes, "convergent")

    return types.void(), emit


def _add(builder: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right, flags=["contract"])


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _smaller(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


def _reduction(combine: Callable[..., Any]) -> Callable[[Lanes], float]:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        lanes = args[0]
        while half := lanes.type.count // 2:
            halves = [_shuffle(builder, lanes, list(range(start, start + half))) for start in (0, half)]
            lanes = combine(builder, *halves)
        return builder.extract_element(lanes, INT(0))

    return intrinsic(lambda _, lanes: (types.float32(lanes), emit))


lane_sum = _reduction(_add)
lane_max = _reduction(_larger)
lane_min = _reduction(_smaller)


def _define(function: Callable[..., Any], operation: Callable[..., Any]) -> None:
    """Make `function` of lanes and lanes, or of lanes and a number, act lane by lane."""

    def result_type(left: Any, right: Any) -> Any:
        return _lanes if _lanes in (left, right) else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = [_as_lanes(context, builder, *arg) for arg in zip(args, signature.args, strict=True)]
        return operation(builder, *operands)

    extending.type_callable(function)(lambda _: result_type)
    for kinds in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
        extending.lower_builtin(function, *kinds)(emit)


def maximum(left: Lanes, right: Lanes) -> Lanes:
    """Return the larger value in each lane."""
    raise NotImplementedError


def minimum(left: Lanes, right: Lanes) -> Lanes:
    """Return the smaller value in each lane."""
    raise NotImplementedError


_define(maximum, _larger)
_define(minimum, _smaller)
_define(operator.add, _add)
_define(operator.iadd, _add)
_define(operator.sub, lambda builder, left, right: builder.fsub(left, right, flags=["contract"]))
_define(operator.mul, lambda builder, left, right: builder.fmul(left, right, flags=["contract"]))
_define(operator.truediv, lambda builder, left, right: builder.fdiv(left, right, flags=["contract"]))
extending.type_callable(abs)(lambda _: lambda kind: _lanes if kind == _lanes else None)
extending.lower_builtin(abs, _LanesType)(
    lambda _context, builder, _signature, args: call_llvm(builder, f"llvm.fabs.v{LANES}f32", VECTOR, args)
)


def _locate(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, list[Any], list[Any]]:
    """Return the address of `args[0][args[1]]`, the array's shape and the index."""
    array_type, index_type = signature.args[:2]
    if array_type.layout != "C" or array_type.ndim != len(index_type):
        raise TypeError(f"lanes need a C-contiguous array and a full index, not {array_type}, {index_type}")
    array = context.make_array(array_type)(context, builder, args[0])
    parts = zip(cgutils.unpack_tuple(builder, args[1]), index_type, strict=True)
    position = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    pointer = cgutils.get_item_pointer(
        context, builder, array_type, array, position, boundscheck=context.enable_boundscheck
    )
    return pointer, cgutils.unpack_tuple(builder, array.shape), position


def _read(builder: Any, pointer: Any, remaining: Any, kind: Any) -> Any:
    """Load a vector, with zeros after the first `remaining` elements."""
    pointer = builder.bitcast(pointer, kind.as_pointer())
    name = f"v{kind.count}{kind.element.intrinsic_name}"
    result = cgutils.alloca_once(builder, kind)
    with _whole_or_part(builder, remaining, kind.count) as (whole, part):
        with whole:  # a plain load, because masked ones are emulated on some processors
            builder.store(builder.load(pointer, align=1), result)
        with part:
            operands = [pointer, INT(1), _first(builder, remaining, kind.count), kind(None)]
            builder.store(call_llvm(builder, f"llvm.masked.load.{name}.p0{name}", kind, operands), result)
    return builder.load(result)


def _whole_or_part(builder: Any, remaining: Any, length: int) -> Any:
    """Branch on whether a vector fits. The hint keeps spills of registers in the rare branch."""
    return builder.if_else(builder.icmp_signed(">=", remaining, remaining.type(length)), likely=True)


def _first(builder: Any, count: Any, length: int) -> Any:
    """Return the mask of the first `count` of `length` elements."""
    ramp = ir.VectorType(INT, length)(list(range(length)))
    return builder.icmp_signed("<", ramp, _repeat(builder, builder.trunc(count, INT), length))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _lanes:
        return value
    return _repeat(builder, context.cast(builder, value, kind, types.float32), LANES)


def _repeat(builder: Any, scalar: Any, length: int) -> Any:
    single = builder.insert_element(ir.VectorType(scalar.type, length)(None), scalar, INT(0))
    return _shuffle(builder, single, [0] * length)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(INT, len(order))(order))


def call_llvm(builder: Any, name: str, result: Any, operands: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)
