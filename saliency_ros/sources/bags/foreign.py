"""The frames of a bag that someone recorded."""

from functools import partial

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.bit_depth import SurveyedDepth
from saliency_ros.camera import Camera
from saliency_ros.errors import ChoiceError, FrameError
from saliency_ros.frame import Frame, LabelImage, Labels
from saliency_ros.labels import LABEL_CODINGS
from saliency_ros.messages.calibration import decode_camera
from saliency_ros.messages.detections import decode_detections
from saliency_ros.messages.images import decode_labels, decode_rgb, image_shape
from saliency_ros.messages.kit import DETECTIONS
from saliency_ros.sources.bags.pairing import Pairing, frame_stamp_ns, stamps_stand_still
from saliency_ros.sources.bags.recording import Recording
from saliency_ros.sources.bags.topics import calibration_of, choose_topics
from saliency_ros.sources.base import Annotated, Entry
from saliency_ros.sources.options import AUTO, InputOptions


class ForeignBag:
    """An image without a label message is unlabelled, and not empty."""

    def __init__(self, name: str, recording: Recording, options: InputOptions) -> None:
        self._name, self._options = name, options
        self._images, self._labels = choose_topics(name, recording.topics, options)
        self._calibration = calibration_of(self._images, recording.topics)
        if self._labels and self._labels.kind != DETECTIONS and options.label_encoding == AUTO:
            choices = " or ".join(f"`--label-encoding {coding}`" for coding in LABEL_CODINGS)
            raise ChoiceError(
                f"say how {self._labels.name} codes its objects: {choices} or `--label-topic none`"
            )
        self.frame_count = len(self._images)
        images = self._images
        self._depth = SurveyedDepth(
            options.bit_depth,
            len(images),
            lambda at, d: decode_rgb(images.message(at), d, options.colour_order),
        )
        self.traits = {"labelled": self._labels is not None, "consecutive": True}
        self.notes = [
            f"Frames from {self._images.name}"
            + (f", labels from {self._labels.name}." if self._labels else ".")
        ]
        self._pairing = Pairing(images, self._labels, options.stamp_tolerance_ms) if self._labels else None
        if stamps_stand_still(images):
            self.notes.append(f"Stamps on {images.name} stand still, so times are taken from the log.")
        if self._pairing and (self._pairing.labels_stand_still or stamps_stand_still(images)):
            self.notes.append(
                "Where stamps stand still, labels meet their image by the order of the log, "
                "which is wrong for a detector that is more than a frame late."
            )
        elif (
            self._pairing
            and self._labels
            and self._labels.kind == DETECTIONS
            and (repeats := self._pairing.repeats())
        ):
            self.notes.append(
                f"{repeats} messages on {self._labels.name} repeat a stamp; a frame takes only one."
            )

    def entry(self, number: int) -> Entry:
        """Return a frame."""
        return Entry(
            self._name, f"{number:06d}", partial(self._load, number), partial(self._load_labels, number)
        )

    def _load(self, number: int) -> Frame:
        rgb = decode_rgb(self._images.message(number), self._depth, self._options.colour_order)
        stamp_ns, camera = frame_stamp_ns(self._images, number), self._camera(number, rgb.shape[:2])
        return Frame(rgb, stamp_ns, self._labels_of(number), camera)

    def _load_labels(self, number: int) -> Annotated:
        shape = image_shape(self._images.message(number))
        return self._labels_of(number), shape

    def _labels_of(self, image: int) -> Labels | None:
        number = self._pairing.labels_of(image) if self._pairing else None
        if self._labels is None or number is None:
            return None
        message = self._labels.message(number)
        if self._labels.kind == DETECTIONS:
            return decode_detections(message)
        return LabelImage(decode_labels(message), LABEL_CODINGS[self._options.label_encoding])

    def _camera(self, image: int, shape: Shape) -> Camera | None:
        if self._calibration is None:
            return None
        stamp_ns, logged_ns = self._images.stamp_ns(image), self._images.log_times_ns[image]
        following = int(np.searchsorted(self._calibration.log_times_ns, logged_ns, side="right"))
        # Drivers send a frame's calibration right after it; else the last one before it holds.
        is_own = following < len(self._calibration) and self._calibration.stamp_ns(following) == stamp_ns > 0
        try:
            message = self._calibration.message(following if is_own else max(following - 1, 0))
            return decode_camera(message, shape, image_topic=self._images.name)
        except FrameError:  # the picture is still good
            return None
