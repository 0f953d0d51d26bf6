"""The tiles of the pictures that the detector was sent, by stamp."""

import threading
import time
import weakref
from dataclasses import dataclass

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.focus.tiles import Tiles
from saliency_ros.live.health import Code
from saliency_ros.live.history import MAX_WAIT_S, Capture
from saliency_ros.messages.kit import Message

KEPT_PICTURES = 1000


@dataclass(eq=False)
class Sent:
    """What the way back needs of one picture. Its frame lives only as long as the node's history keeps it."""

    header: Message
    tiles: Tiles
    shape: Shape
    capture: "weakref.ref[Capture]"
    received_s: float
    shares_stamp: bool
    sent_s: float
    answers_due: int = 1
    ambiguous_until_s: float = 0.0


class SentPictures:
    """Unlike objects, an answer cannot overtake its picture, and a near stamp would mean other tiles."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_stamp: dict[int, Sent] = {}

    def add(self, capture: Capture, tiles: Tiles, shape: Shape) -> Sent:
        """Note a picture, before it is published."""
        shares_stamp, now_s = capture.frame_time.shares_stamp, time.monotonic()
        sent = Sent(
            capture.header, tiles, shape, weakref.ref(capture), capture.received_s, shares_stamp, now_s
        )
        with self._lock:
            # A stamp comes again when a frame is sent twice, or after time has jumped back.
            if earlier := self._by_stamp.pop(capture.stamp_ns, None):
                sent.ambiguous_until_s = earlier.ambiguous_until_s
                if all(map(np.array_equal, earlier.tiles, tiles)):
                    sent.answers_due += earlier.answers_due
                elif earlier.answers_due:
                    sent.ambiguous_until_s = earlier.sent_s + MAX_WAIT_S
            self._by_stamp[capture.stamp_ns] = sent
            if len(self._by_stamp) > KEPT_PICTURES:
                del self._by_stamp[next(iter(self._by_stamp))]
        return sent

    def match(self, stamp_ns: int) -> Sent | Code:
        """Return the picture that an answer with this stamp is for, or why that cannot be told."""
        with self._lock:
            sent = self._by_stamp.get(stamp_ns)
            if sent and (sent.shares_stamp or time.monotonic() < sent.ambiguous_until_s):
                return Code.SAME_STAMP
            # A detector that sets no stamp sends 0 for every picture.
            if sent is None or (stamp_ns == 0 and not sent.answers_due):
                return Code.UNMATCHED
            sent.answers_due = max(sent.answers_due - 1, 0)
            return sent
