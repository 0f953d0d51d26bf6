"""A detector that is the user's own function, held to the rules that the others keep."""

import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Rgb, Shape, checked_detections
from saliency_ros.detectors.base import Detector, Found
from saliency_ros.detectors.class_names import HOW_TO_NAME, parse_class_names
from saliency_ros.errors import FrameError, ModelError, SettingError, one_line
from saliency_ros.focus.merging import check_in_picture
from saliency_ros.focus.settings import parse_size
from saliency_ros.paths import user_path

_ROUNDING = 1e-3


class FunctionDetector(Detector):
    """`function(rgb)` returns boxes, scores and classes. It may have a `size` and `class_names`."""

    kind = "function"

    def __init__(
        self, name: str, function: Callable[..., Any], shape: Shape | None, class_names: list[str] | None
    ) -> None:
        if not callable(function) or inspect.isclass(function):
            raise ModelError(f"{name} must be a function or a callable object, not {function!r:.60}")
        self.name, self._function = name, function
        size, own_names = getattr(function, "size", None), getattr(function, "class_names", None)
        if shape is None and size is None:
            raise SettingError(f"{name} does not say the size of its input; pass --size, such as 640x384")
        self.shape = shape or parse_size(f"{name}.size", size)
        self.class_names = class_names or ([] if own_names is None else parse_class_names(own_names))
        self.lists_classes = bool(self.class_names)

    def candidates(self, rgb: Rgb) -> Found:
        with _blaming(self.name):
            answer = self._function(rgb.copy())  # it may draw on its picture
        try:
            if not isinstance(answer, tuple | list) or len(answer) != 3:
                raise FrameError(f"it is {' '.join(repr(answer).split()):.60}")
            boxes, scores, classes = checked_detections(*answer)
            if not np.isfinite(boxes).all():
                raise FrameError("a box is not finite")
            if len(wrong := scores[~((scores >= 0) & (scores <= 1 + _ROUNDING))]):
                raise FrameError(f"the score {wrong[0]:g} is not from 0 to 1")
            check_in_picture(boxes, self.shape)
            numbers = self._numbers(classes)
        except SettingError:
            raise
        except (ValueError, TypeError, RuntimeError) as error:  # the last from a tensor with gradients
            raise ModelError(f"{self.name} must return (boxes, scores, classes): {error}") from error
        return Found(boxes, scores, numbers)

    def _numbers(self, classes: NDArray[Any]) -> NDArray[np.int64]:
        names = classes.tolist()
        if all(isinstance(name, str) for name in names):
            new = [name for name in dict.fromkeys(names) if name not in self.class_names]
            if new and self.lists_classes:
                raise SettingError(
                    f"{self.name} gave the class {new[0]!r}, which is not among its class names"
                )
            self.class_names += new
            return np.array([self.class_names.index(name) for name in names], np.int64)
        if classes.dtype.kind not in "iuf" or not np.isfinite(classes).all() or (classes % 1).any():
            raise FrameError(f"classes must be names or whole numbers, not {names!r:.60}")
        count = len(self.class_names) * self.lists_classes
        if len(unnamed := classes[(classes < 0) | (classes >= count)]):
            raise SettingError(f"{self.name} gave class {unnamed[0]:g}, which has no name; {HOW_TO_NAME}")
        return classes.astype(np.int64)


def import_function(spec: str) -> tuple[Any, list[Path]]:
    """Return what `module:function` or `file.py:function` names, and the module's file."""
    place, _, attributes = spec.rpartition(":")
    path = user_path(place).resolve() if place.endswith(".py") else None
    if path and not path.is_file():
        raise ModelError(f"the detector's file {place} does not exist")
    # As for `python file.py` and `python -m`. It stays, because the function may import when it is called.
    if (folder := str(path.parent if path else Path.cwd())) not in sys.path:
        sys.path.insert(0, folder)
    importlib.invalidate_caches()
    with _blaming(f"importing {place}"):
        module = _import_file(path) if path else importlib.import_module(place)
    target: Any = module
    for attribute in attributes.split("."):
        if not hasattr(target, attribute):
            raise ModelError(f"{place} has no {attributes!r}")
        target = getattr(target, attribute)
    return target, [Path(file) for file in [getattr(module, "__file__", None)] if file]


def _import_file(path: Path) -> Any:
    name = f"_saliency_detector_{path.stem}"  # so that a `detect.py` or `json.py` hides no other module
    spec: Any = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise ModelError(f"{name} raised {one_line(error)}") from error
