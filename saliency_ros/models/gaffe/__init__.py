"""A model after GAFFE, the gaze-attentive fixation finding engine."""

from saliency_ros.models.gaffe.model import Gaffe

__all__ = ["Gaffe"]
