"""What a worker may publish, and how each message is made."""

import enum
from typing import Protocol

from saliency_ros.arrays import Map, Rgb
from saliency_ros.attention.objects import Objects
from saliency_ros.attention.overlay import overlay
from saliency_ros.attention.regions import REGION_SCORES, find_regions
from saliency_ros.attention.scores import score_names, score_objects
from saliency_ros.live.settings import Configuration
from saliency_ros.messages.detections import encode_scores
from saliency_ros.messages.images import encode_image, encode_map
from saliency_ros.messages.kit import Message, MessageKit


class Output(enum.Enum):
    """The topics of a model, and those of focus."""

    MAP = "map"
    OBJECTS = "objects"
    REGIONS = "regions"
    OVERLAY = "overlay"
    IMAGE = "image"
    DETECTIONS = "detections"


# Those that follow from a frame alone, the most urgent first.
FRAME_OUTPUTS = (Output.MAP, Output.REGIONS, Output.OVERLAY)
MODEL_OUTPUTS = (*FRAME_OUTPUTS, Output.OBJECTS)
FOCUS_OUTPUTS = (Output.IMAGE, Output.DETECTIONS, Output.OVERLAY)


class Outlet(Protocol):
    """The publishers of one model, or of focus."""

    kit: MessageKit

    def has_subscribers(self, output: Output) -> bool:
        """Whether anyone listens."""

    def publish(self, output: Output, message: Message) -> None:
        """Send a message, unless the outlet is closed."""

    def close(self) -> None:
        """Remove the topics."""


def frame_message(
    output: Output, kit: MessageKit, header: Message, rgb: Rgb, saliency: Map, configuration: Configuration
) -> Message:
    """Return the message for one of `FRAME_OUTPUTS`."""
    settings = configuration.settings
    if output is Output.MAP:
        return encode_map(kit, header, saliency, settings.map_encoding)
    if output is Output.OVERLAY:
        return encode_image(kit, header, overlay(rgb, saliency), "rgb8")
    regions, scores = find_regions(saliency, settings.region_budget, settings.max_regions)
    return encode_scores(kit, header, regions, REGION_SCORES, scores)


def objects_message(
    kit: MessageKit, header: Message, objects: Objects, saliency: Map, configuration: Configuration
) -> Message:
    """Return the objects with their scores."""
    scores = score_objects(saliency, objects, configuration.thresholds)
    return encode_scores(kit, header, objects.detections, score_names(configuration.thresholds), scores)
