"""A hash of all that goes into a kernel's machine code: its bytecode, callees and constants, transitively.

Line numbers and comments are no part of it. This package alone counts by its source files, because it also
registers code that no kernel names, such as the operators of lanes.
"""

import hashlib
import re
import sys
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import extending, types

# Read at import, so that an edit during a run cannot lend its hash to the code that is still loaded.
_SOURCES = {f"{__package__}.{path.stem}": path.read_bytes() for path in Path(__file__).parent.glob("*.py")}
_LIBRARIES = {"numba", "numpy", *sys.stdlib_module_names}  # the cache tells their versions apart
_CODE_FIELDS = ("co_code", "co_exceptiontable", "co_names", "co_varnames", "co_argcount", "co_flags")

_first_hashes: dict[FunctionType, str] = {}


def fingerprint(*values: object) -> bytes:
    """Return the hash of kernels, constants and Numba types, with all that they use.

    Raises:
        TypeError: A kernel uses something whose changes could go unnoticed.
    """
    return _hash(_source_hash(f"{__package__}.kernel"), _describe(values, {})).encode()


def _describe(value: Any, hashes: dict[FunctionType, str]) -> object:
    """Return plain data whose `repr` is the same in every process, and changes whenever `value` does."""
    if value is None or value is ... or type(value) in (bool, int, float, complex, str, bytes):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return str(value.dtype), value.shape, value.strides, _hash(value.tobytes())
    if isinstance(value, tuple):
        return [_describe(part, hashes) for part in (type(value), *value)]
    if isinstance(value, set | frozenset):
        return sorted(repr(_describe(part, hashes)) for part in value)
    if isinstance(value, CodeType):
        return [getattr(value, field, None) for field in _CODE_FIELDS], _describe(value.co_consts, hashes)
    if isinstance(value, types.Type):  # its text leaves out the fields of a named tuple
        parts = getattr(value, "instance_class", None), *getattr(value, "types", ())
        return str(value), _describe((type(value), getattr(value, "dispatcher", None), *parts), hashes)
    if extending.is_jitted(value):
        return _describe((value.py_func, *sorted(value.targetoptions.items())), hashes)
    return _describe_definition(value, hashes)


def _describe_definition(value: Any, hashes: dict[FunctionType, str]) -> object:
    """Describe a module, a class or a function."""
    owner = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None) or ""
    if owner in _SOURCES and callable(value):
        return _source_hash(owner), [name for name, own in vars(sys.modules[owner]).items() if own is value]
    if hasattr(value, "__name__") and (owner.partition(".")[0] in _LIBRARIES or isinstance(value, np.ufunc)):
        return owner, value.__name__
    if isinstance(value, FunctionType):
        return _function_hash(value, hashes)
    if isinstance(value, type) and hasattr(named_tuple := value, "_fields"):
        return owner, value.__qualname__, named_tuple._fields, _describe(value.__new__.__defaults__, hashes)
    raise TypeError(
        f"a kernel cannot use {value!r}, since the cache would miss changes to it; use kernels, numbers, "
        "arrays and tuples, each imported by its own name"
    )


def _function_hash(function: FunctionType, hashes: dict[FunctionType, str]) -> str:
    if function not in hashes:
        hashes[function] = function.__qualname__  # stands in if the function calls itself
        scope, code = function.__globals__, function.__code__
        used = tuple((name, scope[name]) for name in sorted(_names(code)) if name in scope)
        cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
        defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
        now = _hash(_describe((function.__module__, code, used, cells, defaults), hashes))
        # If a constant is rebound during a run, callers still link the code compiled with its first value.
        first = _first_hashes.setdefault(function, now)
        hashes[function] = now if now == first else first + now
    return hashes[function]


def _names(code: CodeType) -> set[str]:
    """Return the global and attribute names in a function and in those nested in it."""
    return set(code.co_names).union(*(_names(part) for part in code.co_consts if isinstance(part, CodeType)))


@cache
def _source_hash(module: str) -> str:
    """Return the hash of a module of this package, and of those that it imports from here."""
    imported = re.findall(rf"^from ({__package__}\.\w+) import", _SOURCES[module].decode(), re.MULTILINE)
    return _hash(_SOURCES[module], *map(_source_hash, imported))


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
