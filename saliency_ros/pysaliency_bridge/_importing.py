"""Imports pysaliency 0.2.22, which needs torch and pkg_resources undeclared, and names that NumPy dropped."""

import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module, resources
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from saliency_ros.errors import ModelError

_DEEPGAZE = "pysaliency.external_models.deepgaze"  # the one module that imports torch at start
_RENAMED_IN_NUMPY = {"trapz": "trapezoid", "in1d": "isin", "string_": "bytes_"}
_USERS_OF_OLD_NAMES = ("pysaliency.numba_utils", "pysaliency.datasets")
_lock = threading.Lock()


def import_pysaliency() -> Any:
    """Return pysaliency in working order. Nothing outside its own modules stays changed.

    Raises:
        ModelError: It is not installed, or does not import.
    """
    with _lock:
        if not _is_installed("pysaliency"):
            raise ModelError(
                'pysaliency is not installed: run pip install ".[pysaliency]" in a clone of saliency_ros'
            )
        try:
            with _standing_in({} if "pysaliency" in sys.modules else _stand_ins()):
                pysaliency = import_module("pysaliency")
        except ImportError as error:
            raise ModelError(f"pysaliency does not import: {error}") from error
        for name in _USERS_OF_OLD_NAMES:
            if name in sys.modules:
                vars(sys.modules[name])["np"] = _numpy_with_old_names()
        return pysaliency


def _is_installed(name: str) -> bool:
    return sys.modules[name] is not None if name in sys.modules else find_spec(name) is not None


def _stand_ins() -> dict[str, ModuleType]:
    modules = []
    if not _is_installed("torch"):
        # A false torch would mislead SciPy and others, which look for it among the loaded modules.
        modules.append(_module(_DEEPGAZE, DeepGazeI=_needs_torch, DeepGazeIIE=_needs_torch))
    if not _is_installed("pkg_resources"):
        modules.append(_module("pkg_resources", resource_string=_read_file, resource_listdir=_list_folder))
    return {module.__name__: module for module in modules}


@contextmanager
def _standing_in(modules: Mapping[str, ModuleType]) -> Iterator[None]:
    before = {name: sys.modules[name] for name in modules if name in sys.modules}
    sys.modules.update(modules)
    try:
        yield
    finally:
        for name in modules:
            sys.modules.pop(name, None)
        sys.modules.update(before)


@cache
def _numpy_with_old_names() -> ModuleType:
    """A real module, because Numba compiles pysaliency's kernels against it."""
    old_names = {old: getattr(np, new) for old, new in _RENAMED_IN_NUMPY.items() if hasattr(np, new)}
    return _module("numpy", __getattr__=partial(getattr, np), **old_names)


def _module(name: str, **members: object) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(members)
    return module


def _needs_torch(*_: object, **__: object) -> NoReturn:
    raise ModelError("pysaliency's DeepGaze models need torch, which is not installed")


def _resource(module: str, path: str) -> Any:
    """As in pkg_resources, a plain module stands for the package that holds it."""
    return resources.files(import_module(module).__package__ or module) / path


def _read_file(module: str, path: str) -> bytes:
    return bytes(_resource(module, path).read_bytes())


def _list_folder(module: str, path: str) -> list[str]:
    return [entry.name for entry in _resource(module, path).iterdir()]
