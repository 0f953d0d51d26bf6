"""Our models in pysaliency, and its models here. pysaliency is optional, and is imported on first use."""

from saliency_ros.pysaliency_bridge._from import from_pysaliency
from saliency_ros.pysaliency_bridge._importing import import_pysaliency
from saliency_ros.pysaliency_bridge._to import to_pysaliency

__all__ = ["from_pysaliency", "import_pysaliency", "to_pysaliency"]
