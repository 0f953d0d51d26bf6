"""The frames of a bag that someone recorded."""

from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from saliency_ros.bit_depth import SurveyedDepth
from saliency_ros.camera import Camera
from saliency_ros.errors import ChoiceError, FrameError
from saliency_ros.frame import Frame, LabelImage, Labels
from saliency_ros.labels import LABEL_CODINGS
from saliency_ros.messages.calibration import decode_camera
from saliency_ros.messages.detections import decode_detections
from saliency_ros.messages.images import decode_labels, decode_rgb, image_shape
from saliency_ros.messages.kit import DETECTIONS, stamp_of
from saliency_ros.sources.bags.recording import Recording
from saliency_ros.sources.bags.topics import calibration_of, choose_topics
from saliency_ros.sources.base import Annotated, Entry
from saliency_ros.sources.options import AUTO, InputOptions


class ForeignBag:
    """Labels meet their image by stamp. An image that has none is unlabelled, and not empty."""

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

    def entry(self, number: int) -> Entry:
        """Return a frame."""
        return Entry(
            self._name, f"{number:06d}", partial(self._load, number), partial(self._load_labels, number)
        )

    def _load(self, number: int) -> Frame:
        image, logged_ns = self._images.message(number), int(self._images.log_times_ns[number])
        rgb = decode_rgb(image, self._depth, self._options.colour_order)
        return Frame(
            rgb,
            stamp_of(image) or logged_ns,
            self._match(stamp_of(image), logged_ns),
            self._camera(logged_ns),
        )

    def _load_labels(self, number: int) -> Annotated:
        image = self._images.message(number)
        return self._match(stamp_of(image), int(self._images.log_times_ns[number])), image_shape(image)

    @cached_property
    def _by_stamp(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        assert self._labels
        order = np.argsort(self._labels.stamps_ns, kind="stable")
        return order, self._labels.stamps_ns[order]

    def _match(self, stamp_ns: int, logged_ns: int) -> Labels | None:
        if self._labels is None:
            return None
        (order, stamps_ns), tolerance_ns = self._by_stamp, round(self._options.stamp_tolerance_ms * 1e6)
        first, stop = np.searchsorted(stamps_ns, [stamp_ns - tolerance_ns, stamp_ns + tolerance_ns + 1])
        if first == stop:
            return None
        # Where stamps repeat, as when time was looped, the labels logged nearest to the image are its own.
        near = order[first:stop]
        best = np.lexsort(
            (abs(self._labels.log_times_ns[near] - logged_ns), abs(stamps_ns[first:stop] - stamp_ns))
        )[0]
        message = self._labels.message(near[best])
        if self._labels.kind == DETECTIONS:
            return decode_detections(message)
        return LabelImage(decode_labels(message), LABEL_CODINGS[self._options.label_encoding])

    def _camera(self, logged_ns: int) -> Camera | None:
        if self._calibration is None:
            return None
        latest = int(np.searchsorted(self._calibration.log_times_ns, logged_ns, side="right")) - 1
        try:
            return decode_camera(self._calibration.message(max(latest, 0)))
        except FrameError:  # the picture is still good
            return None
