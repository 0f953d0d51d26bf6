"""Chooses a bag's camera, labels and calibration: unasked where one topic fits, else it lists them."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from saliency_ros.errors import ChoiceError, FrameError, InputError
from saliency_ros.messages.images import decode_labels, decode_rgb
from saliency_ros.messages.kit import CAMERA_INFO, COMPRESSED_IMAGE, DETECTIONS, IMAGE, Message
from saliency_ros.sources.bags.recording import Topic
from saliency_ros.sources.options import NONE, InputOptions

# Labels and depth are both 16-bit images, so only their names tell them apart.
_LABEL_NAME = re.compile("instance|label|segment|mask|panoptic", re.IGNORECASE)
_DEPTH_NAME = re.compile("depth|disparity", re.IGNORECASE)
_OUR_OUTPUT = re.compile(r"(.*/)?saliency/\w+/(map|overlay|objects|regions)")
_PROBES = 3


def choose_topics(bag: str, topics: Mapping[str, Topic], options: InputOptions) -> tuple[Topic, Topic | None]:
    """Return the topic of the pictures, and that of their labels."""
    images = {name: topic for name, topic in topics.items() if topic.kind in (IMAGE, COMPRESSED_IMAGE)}
    labels = {
        name: topic
        for name, topic in topics.items()
        if topic.kind == DETECTIONS
        or (name in images and _LABEL_NAME.search(name) and not _fault(topic, decode_labels))
    }
    decode = partial(decode_rgb, colour_order=options.colour_order)
    faults = {
        name: "it holds labels" if name in labels else _fault(topic, decode) for name, topic in images.items()
    }
    cameras = [name for name, fault in faults.items() if not fault and not _OUR_OUTPUT.fullmatch(name)]
    cameras = [name for name in cameras if not _DEPTH_NAME.search(name)] or cameras

    if options.topic:
        name = _named(bag, "--topic", options.topic, images, cameras)
        if faults[name] and name not in labels:
            raise InputError(f"{name} in {bag} is not a camera: {faults[name]}")
    elif len(cameras) == 1:
        name = cameras[0]
    elif cameras:
        raise ChoiceError(f"{bag} has several cameras; choose one: {_flags('--topic', cameras)}")
    else:
        found = [f"{name} ({faults.get(name) or topic.kind})" for name, topic in topics.items()]
        raise InputError(
            f"{bag} holds no camera image; its topics: {', '.join(found) or 'none with a message'}"
        )

    fitting = [other for other in labels if other != name and not _OUR_OUTPUT.fullmatch(other)]
    if options.label_topic == NONE or not (options.label_topic or fitting):
        return images[name], None
    if options.label_topic:
        chosen = _named(bag, "--label-topic", options.label_topic, labels | images, [*fitting, NONE])
        return images[name], topics[chosen]
    if len(cameras) > 1:  # another camera's labels would fit by stamp, and be wrong
        fitting_here = [
            other for other in fitting if _namespace(name) and _namespace(other) == _namespace(name)
        ]
    else:
        fitting_here = fitting
    if len(fitting_here) == 1:
        return images[name], labels[fitting_here[0]]
    raise ChoiceError(f"choose the labels of {name} in {bag}: {_flags('--label-topic', [*fitting, NONE])}")


def calibration_of(image: Topic, topics: Mapping[str, Topic]) -> Topic | None:
    """Return the camera_info beside an image topic."""
    sibling = topics.get(f"{_namespace(image.name)}/camera_info")
    return sibling if sibling and sibling.kind == CAMERA_INFO else None


def _namespace(topic: str) -> str:
    return topic.removesuffix("/compressed").rpartition("/")[0]


def _fault(topic: Topic, decode: Callable[[Message], object]) -> str | None:
    """Say why none of the first messages decodes, if so."""
    fault = None
    for number in range(min(len(topic), _PROBES)):
        try:
            decode(topic.message(number))
            return None
        except FrameError as error:
            fault = str(error)
    return fault


def _named(bag: str, flag: str, given: str, topics: Mapping[str, Topic], choices: Iterable[str]) -> str:
    for name in (given, "/" + given, given.lstrip("/")):
        if name in topics:
            return name
    raise InputError(f"{bag} has no fitting topic {given}; valid choices: {_flags(flag, choices) or 'none'}")


def _flags(flag: str, names: Iterable[str]) -> str:
    return " or ".join(f"`{flag} {shlex.quote(name)}`" for name in names)
