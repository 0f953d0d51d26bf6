"""The one way in which hot loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba import extending

from saliency_ros.simd.cache import KernelCache

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Sums may be reordered and fused, which lets them vectorise. Divisions stay true divisions.
_FAST_MATH = {"contract", "reassoc", "nsz", "nnan", "ninf"}


def kernel(function: _Function) -> _Function:
    """Compile a loop over finite numbers, cached on disk and free of the GIL."""
    return _compile(function, fastmath=_FAST_MATH)


def strict_kernel(function: _Function) -> _Function:
    """Compile as `kernel` does, for a loop whose rounding must follow the order written."""
    return _compile(function)


def kernel_part(function: _Function) -> _Function:
    """Inline a function into each kernel that calls it, so that its lanes stay in registers."""
    return cast("_Function", extending.register_jitable(inline="always")(function))


def _compile(function: _Function, **options: Any) -> _Function:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # Numba found no folder that it may write to
        compiled._cache = KernelCache(compiled)  # as `cache=True` does with Numba's own class
    return cast("_Function", compiled)
