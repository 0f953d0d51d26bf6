"""Graph-based visual saliency."""

from saliency_ros.models.gbvs.model import Gbvs

__all__ = ["Gbvs"]
