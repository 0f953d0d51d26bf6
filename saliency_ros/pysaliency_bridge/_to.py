"""Our models as pysaliency's."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map
from saliency_ros.errors import ModelError
from saliency_ros.models.base import Model
from saliency_ros.models.registry import create_model
from saliency_ros.pysaliency_bridge._importing import import_pysaliency


def to_pysaliency(model: Model | str, **cache_options: Any) -> Any:
    """Return a model, or the model of that name, as a `pysaliency.SaliencyMapModel`.

    Args:
        model: It is reset before each stimulus, because pysaliency takes stimuli in any order.
        cache_options: pysaliency's `caching`, `memory_cache_size` and `cache_location`.
    """
    model = create_model(model) if isinstance(model, str) else model
    if not isinstance(model, Model):
        raise ModelError(f"to_pysaliency takes a name or what create_model returns, not {model!r}")
    return _adapter_class()(model, **cache_options)


@cache
def _adapter_class() -> Any:
    base: Any = import_pysaliency().SaliencyMapModel

    class SaliencyRosModel(base):  # type: ignore[misc]
        def __init__(self, model: Model, **cache_options: Any) -> None:
            super().__init__(**cache_options)
            self.model = model

        def _saliency_map(self, stimulus: NDArray[Any]) -> Map:
            self.model.reset()
            return self.model(_as_rgb(np.asarray(stimulus)))

    return SaliencyRosModel


def _as_rgb(stimulus: NDArray[Any]) -> NDArray[Any]:
    """Repeat grey and drop alpha. What is no picture passes unchanged, for the model to refuse."""
    if stimulus.ndim == 2:
        stimulus = stimulus[..., None]
    if stimulus.ndim != 3 or not 1 <= stimulus.shape[2] <= 4:
        return stimulus
    return stimulus[..., :3] if stimulus.shape[2] >= 3 else stimulus[..., :1].repeat(3, axis=2)
