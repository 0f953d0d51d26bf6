"""Saliency maps and object scores for a vehicle's camera."""

from saliency_ros.errors import SaliencyError
from saliency_ros.models.registry import create_model, model_names

__version__ = "0.3.0"

__all__ = ["SaliencyError", "__version__", "create_model", "model_names"]
