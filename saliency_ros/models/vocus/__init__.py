"""VOCUS, in its second version."""

from saliency_ros.models.vocus.model import Vocus

__all__ = ["Vocus"]
