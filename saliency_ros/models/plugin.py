"""Other people's models and plain functions, held to the rules that ours keep."""

import inspect
import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from saliency_ros.arrays import Map, Rgb, checked_map
from saliency_ros.errors import FrameError, ModelError, SaliencyError, one_line
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.densities import PLAIN, kind_of, scaled_to_peak

_log = logging.getLogger(__name__)
_KEYWORDS = ("stamp_ns", "camera")
_LOCKS: "WeakValueDictionary[int, Any]" = WeakValueDictionary()  # by a function's id, which may serve twice


class Plugin(Model):
    """Wraps any callable, so that a failure or a wrong map is a one-line error and never a wrong score."""

    zeros_if_uniform = False

    def __init__(self, name: str, model: Any, *, is_registered: bool = False) -> None:
        if not callable(model) or inspect.isclass(model):
            raise ModelError(f"{name} must be a function or a callable object, not {model!r:.60}")
        self._name, self._model = name, model
        self._has_given_densities = False
        both = _accepts(model, None, **dict.fromkeys(_KEYWORDS))
        self._keywords = [key for key in _KEYWORDS if both or _accepts(model, None, **{key: None})]
        if not is_registered and _accepts(model, *[None] * 9):
            self._keywords = []  # it takes anything, as decorators and PyTorch's modules do, and passes it on
        # What is told the time, or can be reset, may keep state, and so is called in order.
        may_keep_state = "stamp_ns" in self._keywords or hasattr(model, "reset")
        with _blaming(name):
            self._history_frames = int(getattr(model, "history_frames", may_keep_state))
        self._turn: AbstractContextManager[object] = (
            nullcontext()
            if hasattr(model, "history_frames")
            else _LOCKS.setdefault(id(model), threading.RLock())
        )

    def compute(self, image: CameraImage) -> Map:
        rgb = image.rgb
        with self._turn:  # until the map is copied, since a function may fill one buffer again and again
            with _blaming(self._name):
                answer = self._model(rgb, **{key: getattr(image, key) for key in self._keywords})
            try:
                saliency = checked_map(self._without_density(answer))
            except FrameError as error:
                raise ModelError(f"{self._name} gave no map: {error}") from error
        if saliency.shape != rgb.shape[:2]:
            raise ModelError(f"{self._name} gave a map of shape {saliency.shape}, not {rgb.shape[:2]}")
        return saliency

    def _without_density(self, answer: Any) -> Any:
        if not isinstance(answer, np.ndarray) or (kind := kind_of(answer)) == PLAIN:
            return answer
        if not self._has_given_densities:
            self._has_given_densities = True
            _log.warning("the maps of %s are %s: each is scaled to a peak of 1", self._name, kind)
        return scaled_to_peak(answer, kind)

    @property
    def history_frames(self) -> int:
        return self._history_frames

    def reset(self) -> None:
        if hasattr(self._model, "reset"):
            with _blaming(self._name):
                self._model.reset()

    def was_fitted_on(self, rgb: Rgb) -> bool:
        with _blaming(self._name):
            return hasattr(self._model, "was_fitted_on") and bool(self._model.was_fitted_on(rgb))


def load_plugin(name: str, target: Any, settings: Mapping[str, object]) -> Plugin:
    """Return the model of an entry point: a class, a function that makes a model, or the model itself."""
    with _blaming(name):
        model = target(**settings) if inspect.isclass(target) or _accepts(target) else target
        return Plugin(name, model, is_registered=True)


def _accepts(function: Any, *arguments: object, **keywords: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **keywords)
    except (TypeError, ValueError):
        return False
    return True


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except SaliencyError:
        raise
    except Exception as error:
        raise ModelError(f"{name} raised {one_line(error)}") from error
