"""Other people's detectors behind one interface."""

from saliency_ros.detectors.base import Detector, Found
from saliency_ros.detectors.loading import load_detector

__all__ = ["Detector", "Found", "load_detector"]
