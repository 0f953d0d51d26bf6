"""The one way in which hot loops are compiled."""

import threading
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Sums may be reordered and fused, which lets them vectorise. Divisions stay true divisions.
_FAST_MATH = {"contract", "reassoc", "nsz", "nnan", "ninf"}


_SHARED = Path(__file__).parent
_configuring = threading.Lock()


@cache
def _digest(folder: Path) -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))


def _compile(function: _Function, **options: Any) -> _Function:
    """Numba notices changes only to a kernel's own file, and would run stale copies of those it calls.

    So the cache is named after the code of the kernel's folder and of this one. A kernel calls no other.
    """
    options |= {"nogil": True, "error_model": "numpy"}
    name = f"kernels-{_digest(_SHARED):08x}{_digest(Path(function.__code__.co_filename).parent):08x}"
    with _configuring:
        chosen = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(Path(chosen or _SHARED / "__pycache__", name))
        try:
            return cast("_Function", numba.njit(cache=True, **options)(function))
        except RuntimeError:  # Numba found no folder that it may write its cache to
            return cast("_Function", numba.njit(**options)(function))
        finally:
            numba.config.CACHE_DIR = chosen


def kernel(function: _Function) -> _Function:
    """Compile a loop over finite numbers, cached on disk and free of the GIL."""
    return _compile(function, fastmath=_FAST_MATH)


def strict_kernel(function: _Function) -> _Function:
    """Compile as `kernel` does, for a loop whose rounding must follow the order written."""
    return _compile(function)
