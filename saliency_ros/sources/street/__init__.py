"""A synthetic drive along a street, with labelled road users, for use without a data set."""

from saliency_ros.sources.street._canvas import CAMERA
from saliency_ros.sources.street._drive import FRAME_COUNT, FRAME_PERIOD_NS, draw_frame

__all__ = ["CAMERA", "FRAME_COUNT", "FRAME_PERIOD_NS", "draw_frame"]
