"""Boolean Map Saliency: regions that are surrounded, at many thresholds of each colour channel."""

from saliency_ros.models.bms.model import BooleanMap

__all__ = ["BooleanMap"]
