"""The processor's prefetch instruction, which Numba does not offer, for kernels that read sparsely."""

from typing import Any

from numba import types
from numba.core import cgutils

from saliency_ros.simd.lanes import Typed, intrinsic

_READ, _KEEP_IN_ALL_CACHES, _DATA = 0, 3, 1


@intrinsic
def prefetch(_: Any, address: Any) -> Typed:
    """Start loading the memory at an address. It is only a hint, so any address is safe."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        operands = [builder.inttoptr(arguments[0], cgutils.voidptr_t)]
        operands += [cgutils.int32_t(hint) for hint in (_READ, _KEEP_IN_ALL_CACHES, _DATA)]
        kind = cgutils.ir.FunctionType(cgutils.ir.VoidType(), [operand.type for operand in operands])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind), operands)
        return context.get_dummy_value()

    return types.void(address), emit
