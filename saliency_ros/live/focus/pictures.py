"""From camera frames to the pictures that the detector is shown."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from saliency_ros.arrays import Rgb, Shape
from saliency_ros.errors import one_line
from saliency_ros.focus.tiles import PADDING, letterbox
from saliency_ros.focus.view import Focus, View
from saliency_ros.live.focus.answers import FocusAnswers
from saliency_ros.live.focus.prior import MaskedPrior, warm_prior
from saliency_ros.live.health import EventCounter
from saliency_ros.live.history import Capture
from saliency_ros.live.licences import weights_notes
from saliency_ros.live.outputs import Outlet, Output
from saliency_ros.live.priority import ThreadPriority
from saliency_ros.live.settings import FOCUS, Configuration
from saliency_ros.live.threads import QueueWorker
from saliency_ros.live.timeline import FrameTime
from saliency_ros.messages.images import encode_image
from saliency_ros.models.base import Model
from saliency_ros.models.selection import ModelChoice


class FocusPictures:
    """Takes the newest frame. The prior warms up on a thread of its own, from the first listener on."""

    def __init__(
        self,
        outlet: Outlet,
        answers: FocusAnswers,
        configuration: Callable[[], Configuration],
        warn: Callable[[str, str], None],
        inform: Callable[[str], None],
        priority: ThreadPriority,
    ) -> None:
        self._outlet, self._answers, self._configuration = outlet, answers, configuration
        self._inform, self._priority = inform, priority
        self.counts = EventCounter()
        self._painter, self._warmer = (QueueWorker(FOCUS, self.counts, warn) for _ in range(2))
        self._requested: ModelChoice | None = None
        self._warm: tuple[ModelChoice, Model] | None = None
        self._focus: Focus | None = None
        self._last: tuple[FrameTime, Focus, View] | None = None

    @property
    def is_wanted(self) -> bool:
        """Whether anyone listens to what follows from a frame."""
        return any(map(self._outlet.has_subscribers, (Output.IMAGE, Output.OVERLAY)))

    @property
    def error(self) -> str:
        """Why the last picture had no prior, if that failed."""
        return self._warmer.error or self._painter.error

    def prior(self) -> Model | None:
        """Return the prior that the parameters name, if it is warm."""
        warm = self._warm
        return warm[1] if warm and warm[0] == self._configuration().prior else None

    def prepare(self) -> None:
        """Have the prior warmed up, unless that is done or under way."""
        if self._requested != (choice := self._configuration().prior):
            self._requested = choice
            self._warmer.offer(partial(self._warm_up, choice))

    def offer_frame(self, capture: Capture) -> None:
        """Make this the next frame, if anyone wants it."""
        if self.is_wanted:
            self.prepare()
            if self._painter.offer(partial(self._publish, capture)):
                self.counts.count("dropped")

    def stop(self) -> None:
        """Take no more work."""
        self._painter.stop()
        self._warmer.stop()

    def _warm_up(self, choice: ModelChoice) -> None:
        self._warmer.error = ""
        model = warm_prior(choice, self._configuration().focus_shape)
        for note in weights_notes(choice):
            self._inform(f"{FOCUS}: {note}")
        self._warm = choice, MaskedPrior(model, self._configuration)
        self._inform(f"{FOCUS}: {choice.name} places the tiles from now on")

    def _publish(self, capture: Capture) -> None:
        rgb = capture.rgb.get()
        if rgb is None:
            return
        view = self._view(capture, rgb)
        if view.fault:
            self._painter.report(view.fault)
        else:
            self._painter.error = ""
        sent = self._answers.sent.add(capture, view.tiles, (view.image.shape[0], view.image.shape[1]))
        if self._outlet.has_subscribers(Output.IMAGE):
            message = encode_image(self._outlet.kit, capture.header, view.image, "rgb8")
            self._outlet.publish(Output.IMAGE, message)
        self.counts.count("plain", len(view.tiles.places) == 1)
        self.counts.count("frames", since_s=capture.received_s)
        self._priority.count_frame(0)  # a detector waits for this, so heavy models yield whatever it costs
        self._answers.expect(sent)

    def _view(self, capture: Capture, rgb: Rgb) -> View:
        shape, prior, frame_time = self._configuration().focus_shape, self.prior(), capture.frame_time
        if prior is None:
            return _plain_view(rgb, shape)
        if self._focus is None or self._focus.shape != shape or self._focus.prior is not prior:
            self._focus = Focus(shape, prior)
        self._focus.shrink_overview = self._configuration().shrink_overview
        if self._last and self._last[:2] == (frame_time, self._focus):  # the frame was sent twice
            return self._last[2]
        if self._last and frame_time.epoch > self._last[0].epoch:
            self._focus.reset()
        try:
            with capture.shared.on(rgb):
                view = self._focus(rgb, frame_time.time_ns, capture.camera(rgb))
        except Exception as error:  # noqa: BLE001 (the detector must go on seeing)
            view = _plain_view(rgb, shape, one_line(error))
        self._last = frame_time, self._focus, view
        return view


def _plain_view(rgb: Rgb, shape: Shape, fault: str | None = None) -> View:
    """`paint` would wait for the compiler on a first start."""
    tiles = letterbox((rgb.shape[0], rgb.shape[1]), shape)
    _, _, width, height = tiles.places[0].tolist()
    picture = np.full((*shape, 3), PADDING, np.uint8)
    picture[:height, :width] = cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA)
    return View(picture, tiles, fault)
