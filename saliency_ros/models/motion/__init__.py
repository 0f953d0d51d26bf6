"""Saliency from motion that the camera's own does not explain."""

from saliency_ros.models.motion.model import Motion

__all__ = ["Motion"]
