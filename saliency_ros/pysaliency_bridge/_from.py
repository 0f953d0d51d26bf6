"""pysaliency's models as ours."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from saliency_ros.arrays import Map
from saliency_ros.errors import ModelError
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.pysaliency_bridge._importing import import_pysaliency

# Its models are not made for threads, and two of them may share a part.
_lock = threading.RLock()


def from_pysaliency(model: Any) -> Model:
    """Return a `pysaliency.SaliencyMapModel` or `pysaliency.Model` as a model of ours.

    The saliency map, or the fixation density, is stretched to [0, 1]; a constant one gives zeros.

    Raises:
        ModelError: It is neither, as a scanpath model is, which needs earlier fixations.
    """
    return _PysaliencyModel(model)


class _PysaliencyModel(Model):
    def __init__(self, model: Any) -> None:
        pysaliency = import_pysaliency()
        self._kinds = (pysaliency.SaliencyMapModel, pysaliency.Model)
        if not isinstance(model, self._kinds):
            raise ModelError(
                f"from_pysaliency takes an instance of pysaliency's SaliencyMapModel or Model, not {model!r}"
            )
        self._model, self._name = model, type(model).__name__
        self._is_density = not isinstance(model, pysaliency.SaliencyMapModel)

    def compute(self, image: CameraImage) -> Map:
        rgb = image.rgb
        predict = self._model.log_density if self._is_density else self._model.saliency_map
        with _lock, ExitStack() as stack:
            for part in _models_within(self._model, self._kinds):
                stack.enter_context(_keeping_no_maps(part))
            values = np.asarray(predict(rgb.copy()), np.float64)  # a copy, as it may write to its input
        if values.shape != rgb.shape[:2]:
            raise ModelError(f"{self._name} gave a map of shape {values.shape}, not {rgb.shape[:2]}")
        if self._is_density and np.isfinite(values.max()):
            values = np.exp(values - values.max())
        low, high = values.min(), values.max()
        if not np.isfinite([low, high]).all():
            raise ModelError(f"{self._name} gave values that are not finite")
        if low == high:
            return np.zeros(values.shape, np.float32)
        # abs removes -0.0, whose bits do not sort.
        saliency: Map = np.abs((values - low) / (high - low)).astype(np.float32, order="C")
        return saliency


def _models_within(model: Any, kinds: tuple[type, ...]) -> list[Any]:
    """Return the model and those it wraps or mixes, each of which has a cache of its own."""
    found, seen, pending = [], set(), [model]
    while pending:
        item = pending.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, kinds):
            found.append(item)
            pending.extend(vars(item).values())
        elif isinstance(item, dict):
            pending.extend(item.values())
        elif isinstance(item, list | tuple):
            pending.extend(item)
    return found


@contextmanager
def _keeping_no_maps(model: Any) -> Iterator[None]:
    """By default a model keeps every map in memory, which a camera would soon fill."""
    cache, caching = getattr(model, "_cache", None), getattr(model, "caching", False)
    # A cache on disk was asked for, and may be the model's only source of maps.
    is_on_disk = getattr(cache, "cache_location", None) is not None
    model.caching = caching and is_on_disk
    try:
        yield
    finally:
        model.caching = caching
        if cache is not None and is_on_disk:
            cache._cache.clear()  # its copy in memory
