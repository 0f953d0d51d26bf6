"""Places each frame in time, also when the camera's stamps jump back or stand still."""

from dataclasses import dataclass, replace

import numpy as np

from saliency_ros.messages.kit import Message, stamp_of


@dataclass(frozen=True)
class Moment:
    """When a frame was taken. A frame that is sent twice has the same moment."""

    stamp_ns: int
    time_ns: int  # for temporal models: the stamp, or while stamps stand still, a time that follows arrival
    epoch: int = 0  # counts the jumps back in time
    shares_stamp: bool = False  # with another picture, so that objects cannot tell which is theirs
    may_share_stamp: bool = False  # the next frame will show


class Timeline:
    """One thread uses it."""

    def __init__(self) -> None:
        self._last: tuple[Message, Moment, int] | None = None

    def place(self, image: Message, arrival_ns: int) -> Moment:
        """Return the moment of the next Image or CompressedImage."""
        stamp_ns = stamp_of(image)
        moment = Moment(stamp_ns, stamp_ns, may_share_stamp=stamp_ns == 0)  # 0 is a stamp that no one set
        if self._last:
            last_image, last, last_arrival_ns = self._last
            by_arrival_ns = last.time_ns + max(arrival_ns - last_arrival_ns, 1)
            if stamp_ns < last.stamp_ns:
                moment = replace(moment, epoch=last.epoch + 1)
            elif stamp_ns > last.stamp_ns:
                # A coarse clock moves on now and then, and stands still again.
                time_ns = by_arrival_ns if last.shares_stamp else stamp_ns
                moment = Moment(stamp_ns, time_ns, last.epoch, may_share_stamp=last.shares_stamp)
            elif _is_same_picture(image, last_image):
                moment = last
            else:
                moment = Moment(stamp_ns, by_arrival_ns, last.epoch, shares_stamp=True)
        self._last = image, moment, arrival_ns
        return moment


def _is_same_picture(image: Message, other: Message) -> bool:
    return getattr(image, "width", 0) == getattr(other, "width", 0) and np.array_equal(
        np.frombuffer(image.data, np.uint8), np.frombuffer(other.data, np.uint8)
    )
