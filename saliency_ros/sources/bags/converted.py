"""The frames of a bag that `convert` wrote."""

import dataclasses
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from saliency_ros.attention.layers import with_mask
from saliency_ros.errors import FrameError, InputError
from saliency_ros.frame import Box, Detection, Frame, LabelImage, Labels
from saliency_ros.labels import LABEL_CODINGS
from saliency_ros.messages.calibration import decode_camera
from saliency_ros.messages.images import decode_labels, decode_rgb, image_shape
from saliency_ros.messages.kit import Message, stamp_of
from saliency_ros.sources.bags import layout
from saliency_ros.sources.bags.recording import Recording
from saliency_ros.sources.base import Annotated, Entry


def is_converted(recording: Recording) -> bool:
    """Tell a bag of `convert` from a recording of its playback, which has its topics but other log times."""
    records, images = (recording.topics.get(name) for name in (layout.FRAME_INFO_TOPIC, layout.IMAGE_TOPIC))
    if records is None or images is None:
        return records is not None
    has_record = np.isin(images.log_times_ns, records.log_times_ns)
    return bool(has_record.any() if recording.faults else has_record.all())


class ConvertedBag:
    """All messages of one frame are logged at one time."""

    def __init__(self, name: str, recording: Recording) -> None:
        self._name, self._topics = name, recording.topics
        self._records = recording.topics[layout.FRAME_INFO_TOPIC]
        self.frame_count = len(self._records)
        self.traits = self._read_traits()
        self.notes = ["It was converted from a partial input."] if self.traits["partial"] else []

    def entry(self, number: int) -> Entry:
        """Return a frame."""
        try:
            record = self._record(number)
        except FrameError as error:
            record = layout.FrameInfo(self._name, f"{number:06d}", self.traits, skipped=str(error))
        place = (record, int(self._records.log_times_ns[number]))
        return Entry(
            record.sequence, record.name, partial(self._load, *place), partial(self._load_labels, *place)
        )

    def _read_traits(self) -> dict[str, bool]:
        """Every record repeats them, so a damaged one costs only its own frame."""
        for number in range(self.frame_count):
            with suppress(FrameError):
                return self._record(number).traits
        raise InputError(f"{self._name} has no record on {layout.FRAME_INFO_TOPIC} that `convert` wrote")

    def _record(self, number: int) -> layout.FrameInfo:
        return layout.FrameInfo.from_json(self._records.message(number).data)

    def _messages(self, name: str, time_ns: int, *, needed: bool = True) -> list[Message]:
        topic = self._topics.get(name)
        messages = [topic.message(number) for number in topic.logged_at(time_ns)] if topic else []
        if needed and not messages:
            raise FrameError(f"the bag has no message on {name} for this frame")
        return messages

    def _image(self, record: layout.FrameInfo, time_ns: int) -> Message:
        if record.skipped:
            raise FrameError(record.skipped)
        return self._messages(layout.IMAGE_TOPIC, time_ns)[0]

    def _load(self, record: layout.FrameInfo, time_ns: int) -> Frame:
        image = self._image(record, time_ns)
        rgb, calibrations = decode_rgb(image), self._messages(layout.CAMERA_INFO_TOPIC, time_ns, needed=False)
        camera = decode_camera(calibrations[0], rgb.shape[:2]) if calibrations else None
        return Frame(rgb, stamp_of(image), self._labels(record, time_ns), camera)

    def _load_labels(self, record: layout.FrameInfo, time_ns: int) -> Annotated:
        shape = image_shape(self._image(record, time_ns))
        return self._labels(record, time_ns), shape

    def _labels(self, record: layout.FrameInfo, time_ns: int) -> Labels | None:
        has_images = bool(record.label_encoding) or any(fields["mask"] for fields in record.objects or [])
        layers = list(map(decode_labels, self._messages(layout.INSTANCES_TOPIC, time_ns, needed=has_images)))
        if record.label_encoding:
            classes = {int(class_id): name for class_id, name in record.classes.items()}
            return LabelImage(
                layers[0], dataclasses.replace(LABEL_CODINGS[record.label_encoding], classes=classes)
            )
        if record.objects is None:
            return None
        return tuple(
            with_mask(_detection(fields), number, layers) if fields["mask"] else _detection(fields)
            for number, fields in enumerate(record.objects, start=1)
        )


def _detection(fields: dict[str, Any]) -> Detection:
    decoded: dict[str, Any] = {"box": Box(*fields["box"]), "mask": None}
    return Detection(**fields | decoded)
