"""Context-aware saliency: patches that are unlike even the patches most like them."""

from saliency_ros.models.cas.model import ContextAware

__all__ = ["ContextAware"]
