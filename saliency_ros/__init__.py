"""Saliency maps and object scores for a vehicle's camera."""

import importlib
from typing import TYPE_CHECKING, Any

from saliency_ros.errors import SaliencyError
from saliency_ros.models.registry import create_model, model_names

if TYPE_CHECKING:
    from saliency_ros.api.attention import find_regions, score_objects
    from saliency_ros.api.detecting import detect
    from saliency_ros.api.detection_results import DetectionResults
    from saliency_ros.api.evaluating import evaluate
    from saliency_ros.api.focusing import create_focus
    from saliency_ros.api.frames import open_source
    from saliency_ros.api.results import Results, load_results

__version__ = "0.3.0"

__all__ = [
    "DetectionResults",
    "Results",
    "SaliencyError",
    "__version__",
    "create_focus",
    "create_model",
    "detect",
    "evaluate",
    "find_regions",
    "load_results",
    "model_names",
    "open_source",
    "score_objects",
]

# Their libraries take seconds to load, so each module is imported when one of its names is first used.
_LAZY = {
    "DetectionResults": "detection_results",
    "Results": "results",
    "create_focus": "focusing",
    "detect": "detecting",
    "evaluate": "evaluating",
    "find_regions": "attention",
    "load_results": "results",
    "open_source": "frames",
    "score_objects": "attention",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.api.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
