"""Compiled kernels on disk, in Numba's folders, but under our own test of whether they are up to date.

Numba looks only at a kernel's own file, so it would run old copies of what a kernel takes from others.
"""

import hashlib
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, serialize, sigutils

from saliency_ros.simd.fingerprint import fingerprint

_VERSIONS = sys.version, numba.__version__, llvmlite.__version__, np.__version__
_CHECKSUM_BYTES = 32


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """One file for each signature, processor and set of library versions.

    It starts with a checksum over the kernel's fingerprint and the machine code, so an outdated file fails
    like a damaged one. Either costs one compilation, as does a file that cannot be read or written.
    """

    def __init__(self, kernel: Any) -> None:
        super().__init__(kernel.py_func)
        self._kernel = kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path, expected = self._entry(signature, context.codegen())
        with suppress(OSError):
            content = path.read_bytes()
            checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(expected + code).digest():
                return self._impl.rebuild(context, pickle.loads(code))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        path, expected = self._entry(signature, compiled.codegen)
        code = serialize.dumps(self._impl.reduce(compiled))
        with suppress(OSError):
            self._impl.locator.ensure_cache_path()
            with self._cache_file._open_for_write(str(path)) as file:  # replaces the old one in one step
                file.write(hashlib.sha256(expected + code).digest() + code)

    def _entry(self, signature: Any, codegen: Any) -> tuple[Path, bytes]:
        """Return the file for a signature, and the fingerprint with which it must have been written."""
        function, arguments = self._py_func, sigutils.normalize_signature(signature)[0]
        variant = str((signature, codegen.magic_tuple(), _VERSIONS, numba.config.BOUNDSCHECK))
        name = f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}"
        path = Path(self.cache_path, f"{name}-{hashlib.sha256(variant.encode()).hexdigest()[:16]}.nbc")
        return path, fingerprint(self._kernel, variant, *arguments)
