"""The one way in which hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Sums may be reordered and fused, which lets them vectorise. Divisions stay true divisions.
_FAST_MATH = {"contract", "reassoc", "nsz", "nnan", "ninf"}


def _compile(function: _Function, **options: Any) -> _Function:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast("_Function", numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Numba found no folder that it may write its cache to
        return cast("_Function", numba.njit(**options)(function))


def kernel(function: _Function) -> _Function:
    """Compile a loop over finite numbers, cached on disk and free of the GIL."""
    return _compile(function, fastmath=_FAST_MATH)


def strict_kernel(function: _Function) -> _Function:
    """Compile as `kernel` does, for a loop whose rounding must follow the order written."""
    return _compile(function)
