"""From incoming messages to the workers. One thread calls it, and it never waits for a model."""

import time
from collections.abc import Callable
from functools import partial

from saliency_ros.attention.objects import Objects, locate_objects
from saliency_ros.bit_depth import RecentDepth
from saliency_ros.frame import LabelImage, Labels
from saliency_ros.labels import LABEL_CODINGS
from saliency_ros.live.calibration import Calibration
from saliency_ros.live.health import Level, Meter, PictureCheck, Status
from saliency_ros.live.history import Annotation, Capture, History, ScoreJob
from saliency_ros.live.once import Once
from saliency_ros.live.outputs import Outlet
from saliency_ros.live.priority import ThreadPriority
from saliency_ros.live.settings import Configuration
from saliency_ros.live.timeline import Timeline
from saliency_ros.live.worker import ModelWorker
from saliency_ros.messages.detections import decode_detections
from saliency_ros.messages.images import decode_labels, decode_rgb
from saliency_ros.messages.kit import Message, stamp_of

_STANDING_STAMPS = (
    "stamps stand still: different pictures bear the same one, so objects get no score, and temporal models "
    "go by the time of arrival; have the driver set header.stamp"
)


class Pipeline:
    """`open_outlet` makes a model's publishers. `warn` takes the kind of a problem and its text."""

    def __init__(
        self,
        configuration: Configuration,
        open_outlet: Callable[[str], Outlet],
        warn: Callable[[str, str], None],
    ) -> None:
        self._open_outlet, self._warn = open_outlet, warn
        self._workers: dict[str, ModelWorker] = {}
        self._light_frames_s: dict[str, float] = {}
        self._timeline = Timeline()
        self._depth = RecentDepth()
        self._calibration: Calibration | None = None
        self._images, self._annotations = Meter(), Meter()
        self._history = History(on_unmatched=self._count_unmatched)
        self._errors = {"image": "", "objects": ""}
        self._picture_check = PictureCheck()
        self._picture_fault: str | None = None
        self.configure(configuration)

    @property
    def is_ready(self) -> bool:
        """Whether every model has warmed up."""
        return all(worker.is_ready for worker in self._workers.values())

    def configure(self, configuration: Configuration) -> None:
        """Take over new parameters. Models that they leave alone run on undisturbed."""
        self._configuration = configuration
        self._depth.stated = configuration.settings.bit_depth
        wanted = {choice.name: choice for choice in configuration.models}
        for name in self._workers.keys() - wanted.keys():
            self._retire(name)
        for name, choice in wanted.items():
            running = self._workers.get(name)
            if running is None or running.choice != choice:
                if running:
                    running.stop()
                outlet = running.outlet if running else self._open_outlet(name)
                priority = ThreadPriority(name, self._light_frames_s)
                self._workers[name] = ModelWorker(
                    choice, outlet, lambda: self._configuration, self._warn, priority
                )

    def close(self) -> None:
        """Stop every model, remove its topics, and free the kept frames."""
        for name in list(self._workers):
            self._retire(name)
        self._history.clear()
        self._timeline = Timeline()

    def on_image(self, message: Message) -> None:
        """Take an Image or a CompressedImage."""
        settings = self._configuration.settings
        moment = self._timeline.place(message, time.monotonic_ns())
        if moment.shares_stamp:
            self._images.count("same_stamp")
        rgb = Once(
            partial(decode_rgb, message, self._depth, settings.colour_order),
            partial(self._reject, "image", self._images),
        )
        capture = Capture(message.header, moment, rgb, len(message.data), self._calibration)
        self._images.count("frames")
        for worker in self._workers.values():
            worker.offer_frame(capture)
        self._history.add(capture, settings)
        self._score_matched()

    def on_images_lost(self, count: int) -> None:
        """Note frames that were sent and never arrived."""
        self._images.count("lost", count)

    def on_objects_lost(self, count: int) -> None:
        """Note messages with objects that were sent and never arrived."""
        self._annotations.count("lost", count)

    def on_detections(self, message: Message) -> None:
        """Take a Detection2DArray."""
        self._annotate(message, partial(decode_detections, message))

    def on_instances(self, message: Message) -> None:
        """Take a label image."""
        coding = LABEL_CODINGS[self._configuration.settings.label_encoding]
        self._annotate(message, lambda: LabelImage(decode_labels(message), coding))

    def on_camera_info(self, message: Message, *, image_topic: str) -> None:
        """Take the calibration for the frames that follow. Their topic's name tells if they are rectified."""
        if not (self._calibration and self._calibration.is_repeated_by(message)):
            self._calibration = Calibration(message, image_topic)

    def statuses(self, silence: str, loss: str) -> list[Status]:
        """Sum up the period since the last call. The texts explain missing and lost frames."""
        models = [worker.status() for worker in self._workers.values()]
        return [self._camera_status(silence, loss), self._objects_status(), *models]

    def _retire(self, name: str) -> None:
        worker = self._workers.pop(name)
        worker.stop()
        worker.outlet.close()

    def _annotate(self, message: Message, decode: Callable[[], Labels]) -> None:
        self._annotations.count("messages")
        self._history.expect(Annotation(message.header, stamp_of(message), decode))
        self._score_matched()

    def _count_unmatched(self, is_stamp_shared: bool) -> None:
        self._annotations.count("unmatched")
        if is_stamp_shared:
            self._annotations.count("same_stamp")

    def _score_matched(self) -> None:
        for annotation, capture in self._history.take_matched(self._configuration.settings):
            self._score(annotation, capture)

    def _score(self, annotation: Annotation, capture: Capture) -> None:
        def locate() -> Objects | None:
            rgb = capture.rgb.get()
            return None if rgb is None else locate_objects(annotation.decode(), rgb.shape[:2])

        job = ScoreJob(
            annotation.header, capture, Once(locate, partial(self._reject, "objects", self._annotations))
        )
        for worker in self._workers.values():
            worker.offer_job(job)

    def _reject(self, kind: str, meter: Meter, error: Exception) -> None:
        meter.count("malformed")
        self._errors[kind] = f"skipped malformed {kind}: {error}"
        self._warn(kind, self._errors[kind])

    def _camera_status(self, silence: str, loss: str) -> Status:
        captures = self._history.captures
        timeout_s = self._configuration.settings.camera_timeout_s
        is_silent = not captures or time.monotonic() - captures[-1].received_s > timeout_s
        newest = None if is_silent else captures[-1].rgb.get()
        period = self._images.close_period()
        if newest is not None and period.recent["frames"]:
            # With a stamp that stands still, the history holds one frame.
            previous = captures[-2].rgb.get() if len(captures) > 1 else newest
            self._picture_fault = self._picture_check.fault(newest, previous)

        if is_silent:
            level, message = Level.STALE, f"missing: {silence}"
        elif period.recent["malformed"] or newest is None:
            level, message = Level.WARN, self._errors["image"]
        elif period.recent["lost"]:
            level, message = Level.WARN, f"frames are lost on the way: {loss}"
        elif self._picture_fault:
            level, message = Level.WARN, self._picture_fault
        elif period.recent["same_stamp"]:
            level, message = Level.WARN, _STANDING_STAMPS
        else:
            level, message = Level.OK, "receiving"
        return Status("camera", level, message, period.values("frames", "lost", "malformed", "same_stamp"))

    def _objects_status(self) -> Status:
        self._score_matched()
        period = self._annotations.close_period()
        if period.recent["malformed"]:
            level, message = Level.WARN, self._errors["objects"]
        elif period.recent["same_stamp"]:
            level, message = (
                Level.WARN,
                "no score: the camera's stamps stand still, so their frame cannot be told",
            )
        elif period.recent["lost"]:
            level = Level.WARN
            message = "messages are lost on the way; give their publisher large_images.xml if it sends images"
        elif period.recent["unmatched"]:
            level = Level.WARN
            message = (
                "no kept image has the objects' stamp; see stamp_tolerance_ms and history_frames, "
                "and give their publisher large_images.xml if it also sends the images"
            )
        else:
            level, message = Level.OK, "receiving" if period.recent["messages"] else "none at present"
        return Status("objects", level, message, period.values("messages", "lost", "unmatched", "malformed"))
