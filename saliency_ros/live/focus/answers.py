"""From the detector's answers to objects in the camera's pixels, and to the overlay."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from saliency_ros.errors import FrameError
from saliency_ros.focus.overlay import draw_focus
from saliency_ros.frame import Detection
from saliency_ros.live.focus.restoring import restore_detections
from saliency_ros.live.focus.sent import Sent, SentPictures
from saliency_ros.live.health import Code, EventCounter
from saliency_ros.live.history import MAX_WAIT_S
from saliency_ros.live.outputs import Outlet, Output
from saliency_ros.live.settings import FOCUS
from saliency_ros.live.threads import QueueWorker
from saliency_ros.messages.detections import decode_detections, encode_found
from saliency_ros.messages.images import encode_image
from saliency_ros.messages.kit import Message, stamp_of

_MAX_ANSWERS = 64


class FocusAnswers:
    """Restoring and drawing have a thread each, so that an answer waits for no frame and no overlay."""

    def __init__(self, outlet: Outlet, warn: Callable[[str, str], None]) -> None:
        self._outlet, self._warn = outlet, warn
        self.sent, self.counts = SentPictures(), EventCounter()
        self.last_malformed = ""
        self._restorer = QueueWorker(FOCUS, self.counts, warn, _MAX_ANSWERS)
        self._drawer = QueueWorker(FOCUS, self.counts, warn)
        self._restored_s = float("-inf")

    @property
    def last_error(self) -> str:
        """What restoring or drawing raised."""
        return self._restorer.error or self._drawer.error

    def expect(self, sent: Sent) -> None:
        """Note that a picture is out. While no detector answers, the overlay shows its tiles alone."""
        if time.monotonic() - self._restored_s > MAX_WAIT_S:
            self._offer_overlay(sent, ())

    def offer(self, message: Message) -> None:
        """Take a Detection2DArray in the pixels of the picture with its stamp."""
        self.counts.count("answers")
        sent = self.sent.match(stamp_of(message))
        if isinstance(sent, Code):
            self.counts.count("unmatched")
            self.counts.count("same_stamp", sent is Code.SAME_STAMP)
        elif any(map(self._outlet.has_subscribers, (Output.DETECTIONS, Output.OVERLAY))):
            self.counts.count("lost", self._restorer.offer(partial(self._restore, message, sent)))

    def stop(self) -> None:
        """Take no more work."""
        self._restorer.stop()
        self._drawer.stop()

    def _restore(self, message: Message, sent: Sent) -> None:
        try:
            found = restore_detections(sent.tiles, sent.shape, decode_detections(message))
        except FrameError as error:
            self.last_malformed = f"skipped a malformed answer: {error}"
            self.counts.count("malformed")
            self._warn("focus_detections", f"{FOCUS}: {self.last_malformed}")
            return
        self._restored_s = time.monotonic()
        self._outlet.publish(Output.DETECTIONS, encode_found(self._outlet.kit, sent.header, found))
        self.counts.count("restored", since_s=sent.received_s)
        self._offer_overlay(sent, found)

    def _offer_overlay(self, sent: Sent, found: Sequence[Detection]) -> None:
        capture = sent.capture()
        if capture and self._outlet.has_subscribers(Output.OVERLAY):
            rgb = capture.rgb.get()
            assert rgb is not None  # or there would have been no picture

            def draw() -> None:
                drawn = draw_focus(rgb, sent.tiles, found)
                self._outlet.publish(
                    Output.OVERLAY, encode_image(self._outlet.kit, sent.header, drawn, "rgb8")
                )

            self._drawer.offer(draw)
