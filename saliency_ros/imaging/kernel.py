"""The one way in which hot loops are compiled."""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Sums may be reordered and fused, which lets them vectorise. Divisions stay true divisions.
_FAST_MATH = {"contract", "reassoc", "nsz", "nnan", "ninf"}

_SHARED = Path(__file__).parent


@cache
def _digest(folder: Path) -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))


class _CacheFiles(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Numba notices changes only to a kernel's own file, and would run stale copies of those it calls.

    So the files are named after the code of the kernel's folder and of this one. A kernel calls no other.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._digests = f"{_digest(_SHARED):08x}{_digest(Path(function.__code__.co_filename).parent):08x}"

    @property
    def filename_base(self) -> str:
        return f"{super().filename_base}-{self._digests}"


class _DamagedFileError(Exception):
    """A cache file does not match its checksum."""


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Each file ends in a checksum, which pickle ignores. Damaged machine code would crash the process."""

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        content = io.BytesIO()
        yield content
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + _checksum(content.getvalue()))

    def _load_index(self) -> Any:
        self._check(self._index_path)
        return super()._load_index()

    def _load_data(self, name: str) -> Any:
        self._check(self._data_path(name))
        return super()._load_data(name)

    @staticmethod
    def _check(path: str) -> None:
        with suppress(FileNotFoundError):
            content = Path(path).read_bytes()
            if _checksum(content[:-4]) != content[-4:]:
                raise _DamagedFileError


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content, 1).to_bytes(4, "little")  # from 1, or four zero bytes would be a valid file


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A file that cannot be read or written costs a compilation, where Numba would fail the call."""

    _impl_class = _CacheFiles

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except (OSError, _DamagedFileError):
            with suppress(OSError):
                self._start_afresh()
            return None

    def _start_afresh(self) -> None:
        """Saving reads the index first, so a bad one would stay for good."""
        # A new index numbers its files from 1 again, and must not find those of other signatures there.
        for path in Path(self.cache_path).glob(f"{self._impl.filename_base}.*.nbc"):
            path.unlink()
        self.flush()

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError, _DamagedFileError):
            super().save_overload(*arguments)


def _compile(function: _Function, **options: Any) -> _Function:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # Numba found no folder that it may write to
        compiled._cache = _Cache(function)  # as `cache=True` does with Numba's own class
    return cast("_Function", compiled)


def kernel(function: _Function) -> _Function:
    """Compile a loop over finite numbers, cached on disk and free of the GIL."""
    return _compile(function, fastmath=_FAST_MATH)


def strict_kernel(function: _Function) -> _Function:
    """Compile as `kernel` does, for a loop whose rounding must follow the order written."""
    return _compile(function)
