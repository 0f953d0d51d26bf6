"""The processor's prefetch instruction, which Numba does not offer, for kernels that read sparsely."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_READ, _KEEP_IN_ALL_CACHES, _DATA = 0, 3, 1


def _typed_prefetch(_context: Any, address: Any) -> tuple[Any, Callable[..., Any]]:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        operands = [builder.inttoptr(arguments[0], cgutils.voidptr_t)]
        operands += [cgutils.int32_t(hint) for hint in (_READ, _KEEP_IN_ALL_CACHES, _DATA)]
        kind = cgutils.ir.FunctionType(cgutils.ir.VoidType(), [operand.type for operand in operands])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind), operands)
        return context.get_dummy_value()

    return types.void(address), generate


# Only inside a kernel: start loading the memory at an address. It is a hint, so any address is safe.
prefetch = cast("Callable[[int | np.intp], None]", intrinsic(_typed_prefetch))
