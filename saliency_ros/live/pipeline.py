"""From incoming messages to the workers. One thread calls it, and it never waits for a model."""

import time
from collections.abc import Callable
from functools import partial

from saliency_ros.attention.objects import Objects, locate_objects
from saliency_ros.bit_depth import RecentDepth
from saliency_ros.frame import LabelImage, Labels
from saliency_ros.labels import LABEL_CODINGS
from saliency_ros.live.calibration import Calibration
from saliency_ros.live.focus.loop import FocusLoop
from saliency_ros.live.health import Code, EventCounter, PictureCheck, Status
from saliency_ros.live.history import Capture, History, PendingLabels, ScoreJob
from saliency_ros.live.lazy import Lazy
from saliency_ros.live.outputs import Outlet
from saliency_ros.live.priority import ThreadPriority
from saliency_ros.live.settings import FOCUS, Configuration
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
    """Hands frames and objects to one worker for each model, and frames and a detector's answers to focus.

    `open_outlet` makes a model's publishers. `warn` takes a key to throttle by, and the text to log.
    `inform` logs what is no fault.
    """

    def __init__(
        self,
        configuration: Configuration,
        open_outlet: Callable[[str], Outlet],
        warn: Callable[[str, str], None],
        inform: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._open_outlet, self._warn = open_outlet, warn
        self._workers: dict[str, ModelWorker] = {}
        self._light_frames_s: dict[str, float] = {}
        self._timeline = Timeline()
        self._depth = RecentDepth()
        self._calibration: Calibration | None = None
        self._image_counts, self._label_counts = EventCounter(), EventCounter()
        self._history = History(on_unmatched=self._count_unmatched)
        self._errors = {"image": "", "objects": ""}
        self._picture_check = PictureCheck()
        self._picture_fault: tuple[Code, str] | None = None
        self.configure(configuration)
        priority = ThreadPriority(FOCUS, self._light_frames_s)
        self._focus = FocusLoop(open_outlet(FOCUS), lambda: self._configuration, warn, inform, priority)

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
            self._remove_model(name)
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
            self._remove_model(name)
        self._focus.close()
        self._history.clear()
        self._timeline = Timeline()

    def on_image(self, message: Message) -> None:
        """Take an Image or a CompressedImage."""
        settings = self._configuration.settings
        frame_time = self._timeline.place(message, time.monotonic_ns())
        if frame_time.shares_stamp:
            self._image_counts.count("same_stamp")
        rgb = Lazy(
            partial(decode_rgb, message, self._depth, settings.colour_order),
            partial(self._reject, "image", self._image_counts),
        )
        capture = Capture(message.header, frame_time, rgb, len(message.data), self._calibration)
        self._image_counts.count("frames")
        self._focus.pictures.offer_frame(capture)
        for worker in self._workers.values():
            worker.offer_frame(capture)
        self._history.add(capture, settings)
        self._score_matched()

    def on_images_lost(self, count: int) -> None:
        """Note frames that were sent and never arrived."""
        self._image_counts.count("lost", count)

    def on_objects_lost(self, count: int) -> None:
        """Note messages with objects that were sent and never arrived."""
        self._label_counts.count("lost", count)

    def on_detections(self, message: Message) -> None:
        """Take a Detection2DArray."""
        self._queue_labels(message, partial(decode_detections, message))

    def on_focus_detections(self, message: Message) -> None:
        """Take the detector's Detection2DArray for a picture of focus."""
        self._focus.answers.offer(message)

    def on_answers_lost(self, count: int) -> None:
        """Note such messages that were sent and never arrived."""
        self._focus.answers.counts.count("lost", count)

    def on_instances(self, message: Message) -> None:
        """Take a label image."""
        coding = LABEL_CODINGS[self._configuration.settings.label_encoding]
        self._queue_labels(message, lambda: LabelImage(decode_labels(message), coding))

    def on_camera_info(self, message: Message, *, image_topic: str) -> None:
        """Take the calibration for the frames that follow. Their topic's name tells if they are rectified."""
        if not (self._calibration and self._calibration.is_repeated_by(message)):
            self._calibration = Calibration(message, image_topic)

    def statuses(self, why_silent: str, why_lost: str, why_unanswered: str = "") -> list[Status]:
        """Sum up the period since the last call. The arguments say why messages may be missing."""
        models = [worker.status() for worker in self._workers.values()]
        focus = self._focus.status(why_unanswered)
        return [self._camera_status(why_silent, why_lost), self._objects_status(), *models, focus]

    def _remove_model(self, name: str) -> None:
        worker = self._workers.pop(name)
        worker.stop()
        worker.outlet.close()

    def _queue_labels(self, message: Message, decode: Callable[[], Labels]) -> None:
        self._label_counts.count("messages")
        self._history.add_labels(PendingLabels(message.header, stamp_of(message), decode))
        self._score_matched()

    def _count_unmatched(self, is_stamp_shared: bool) -> None:
        self._label_counts.count("unmatched")
        if is_stamp_shared:
            self._label_counts.count("same_stamp")

    def _score_matched(self) -> None:
        for labels, capture in self._history.take_matched(self._configuration.settings):
            self._score(labels, capture)

    def _score(self, labels: PendingLabels, capture: Capture) -> None:
        def locate() -> Objects | None:
            rgb = capture.rgb.get()
            return None if rgb is None else locate_objects(labels.decode(), rgb.shape[:2])

        job = ScoreJob(
            labels.header, capture, Lazy(locate, partial(self._reject, "objects", self._label_counts))
        )
        for worker in self._workers.values():
            worker.offer_job(job)

    def _reject(self, kind: str, counts: EventCounter, error: Exception) -> None:
        counts.count("malformed")
        self._errors[kind] = f"skipped malformed {kind}: {error}"
        self._warn(kind, self._errors[kind])

    def _camera_status(self, why_silent: str, why_lost: str) -> Status:
        captures = self._history.captures
        timeout_s = self._configuration.settings.camera_timeout_s
        is_silent = not captures or time.monotonic() - captures[-1].received_s > timeout_s
        newest = None if is_silent else captures[-1].rgb.get()
        period = self._image_counts.close_period()
        if newest is not None and period.recent["frames"]:
            # With a stamp that stands still, the history holds one frame.
            previous = captures[-2].rgb.get() if len(captures) > 1 else newest
            self._picture_fault = self._picture_check.fault(newest, previous)

        if is_silent:
            code, message = Code.MISSING, f"missing: {why_silent}"
        elif period.recent["malformed"] or newest is None:
            code, message = Code.MALFORMED, self._errors["image"]
        elif period.recent["lost"]:
            code, message = Code.LOST, f"frames are lost on the way: {why_lost}"
        elif self._picture_fault:
            code, message = self._picture_fault
        elif period.recent["same_stamp"]:
            code, message = Code.SAME_STAMP, _STANDING_STAMPS
        else:
            code, message = Code.OK, "receiving"
        return Status("camera", code, message, period.values("frames", "lost", "malformed", "same_stamp"))

    def _objects_status(self) -> Status:
        self._score_matched()
        period = self._label_counts.close_period()
        if period.recent["malformed"]:
            code, message = Code.MALFORMED, self._errors["objects"]
        elif period.recent["same_stamp"]:
            code, message = (
                Code.SAME_STAMP,
                "no score: the camera's stamps stand still, so their frame cannot be told",
            )
        elif period.recent["lost"]:
            code = Code.LOST
            message = "messages are lost on the way; give their publisher large_images.xml if it sends images"
        elif period.recent["unmatched"]:
            code = Code.UNMATCHED
            message = (
                "no kept image has the objects' stamp; see stamp_tolerance_ms and history_frames, "
                "and give their publisher large_images.xml if it also sends the images"
            )
        elif period.recent["messages"]:
            code, message = Code.OK, "receiving"
        else:
            code, message = Code.IDLE, "none at present"
        return Status("objects", code, message, period.values("messages", "lost", "unmatched", "malformed"))
