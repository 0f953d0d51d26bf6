"""Multi-scale symmetry."""

from saliency_ros.models.mss.model import MultiScaleSymmetry

__all__ = ["MultiScaleSymmetry"]
