"""Both directions of `focus`, and what their counters say about the detector."""

import time
from collections.abc import Callable

from saliency_ros.live.focus.answers import FocusAnswers
from saliency_ros.live.focus.pictures import FocusPictures
from saliency_ros.live.health import DROPPING, IDLE, Code, Period, Status
from saliency_ros.live.outputs import Outlet, Output
from saliency_ros.live.priority import ThreadPriority
from saliency_ros.live.settings import FOCUS, Configuration

_SAME_STAMP = (
    "answers are dropped: different pictures bear their stamp, so their tiles cannot be told; "
    "the camera's stamps stand still or have jumped back"
)
_UNMATCHED = (
    "answers are dropped: no picture bears their stamp; the detector must read focus/image, "
    "and copy its header.stamp to the Detection2DArray"
)
_NO_DETECTOR = "no answers: nothing subscribes to focus/image; remap the detector's input to it"


class FocusLoop:
    """The node's thread calls it, and never waits."""

    def __init__(
        self,
        outlet: Outlet,
        configuration: Callable[[], Configuration],
        warn: Callable[[str, str], None],
        inform: Callable[[str], None],
        priority: ThreadPriority,
    ) -> None:
        self._outlet, self._configuration = outlet, configuration
        self.answers = FocusAnswers(outlet, warn)
        self.pictures = FocusPictures(outlet, self.answers, configuration, warn, inform, priority)
        self._unanswered_since_s: float | None = None
        self._answer_fault: tuple[Code, str] | None = None

    def close(self) -> None:
        """Stop the threads and remove the topics."""
        self.pictures.stop()
        self.answers.stop()
        self._outlet.close()

    def status(self, why_unanswered: str) -> Status:
        """Sum up the period since the last call. The argument says why answers may be missing."""
        is_wanted = self.pictures.is_wanted
        if is_wanted:
            self.pictures.prepare()  # so that it is warm when a camera starts
        out, back = self.pictures.counts.close_period(), self.answers.counts.close_period()
        self._judge_answers(out, back, why_unanswered)
        if is_wanted and (self.pictures.error or out.recent["errors"]):
            cause = self.pictures.error or "on some frames"
            code, message = Code.FAILED, f"the prior failed, so the detector sees the plain overview: {cause}"
        elif self._answer_fault:
            code, message = self._answer_fault
        elif is_wanted and self.pictures.prior() is None:
            code, message = Code.WARMING_UP, "warming up: the detector sees the plain overview meanwhile"
        elif out.is_dropping:
            code, message = DROPPING
        else:
            code, message = (Code.OK, "running") if is_wanted else IDLE
        answers = back.values("answers", "restored", "unmatched", "lost", "malformed") | back.latencies_ms
        values = out.values("frames", "dropped", "plain") | out.latencies_ms
        values |= {f"answer_{name}" if name in values else name: value for name, value in answers.items()}
        return Status(FOCUS, code, message, values | {"errors": out.total["errors"] + back.total["errors"]})

    def _judge_answers(self, out: Period, back: Period, why_unanswered: str) -> None:
        """A verdict stands until the next answer, since a slow detector gives none in some periods."""
        has_detector, now_s = self._outlet.has_subscribers(Output.IMAGE), time.monotonic()
        if back.recent:
            self._unanswered_since_s = None
            faults = {
                "errors": (Code.FAILED, self.answers.last_error),
                "malformed": (Code.MALFORMED, self.answers.last_malformed),
                "same_stamp": (Code.SAME_STAMP, _SAME_STAMP),
                "unmatched": (Code.UNMATCHED, _UNMATCHED),
                "lost": (Code.LOST, "answers are lost: they come faster than they are passed on"),
            }
            self._answer_fault = next((fault for event, fault in faults.items() if back.recent[event]), None)
        elif out.recent["frames"] if has_detector else self._outlet.has_subscribers(Output.DETECTIONS):
            self._unanswered_since_s = self._unanswered_since_s or now_s
            if now_s - self._unanswered_since_s >= self._configuration().settings.camera_timeout_s:
                message = f"no answers: {why_unanswered}" if has_detector else _NO_DETECTOR
                self._answer_fault = Code.UNANSWERED, message
        else:
            self._unanswered_since_s = self._answer_fault = None
