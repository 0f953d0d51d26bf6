"""Places each frame in time, also when the camera's stamps jump back or stand still."""

from dataclasses import dataclass, replace

import numpy as np

from saliency_ros.messages.kit import Message, stamp_of


@dataclass(frozen=True)
class FrameTime:
    """When a frame was taken. A frame that is sent twice has the same time."""

    stamp_ns: int
    time_ns: int  # for temporal models: the stamp, or while stamps stand still, a time that follows arrival
    epoch: int = 0  # counts the jumps back in time
    shares_stamp: bool = False  # with another picture, so that objects cannot tell which is theirs
    may_share_stamp: bool = False  # stamps seem to stand still; only the next frame can confirm it


class Timeline:
    """Compares each frame's stamp with the one before. One thread uses it."""

    def __init__(self) -> None:
        self._last: tuple[Message, FrameTime, int] | None = None

    def place(self, image: Message, arrival_ns: int) -> FrameTime:
        """Return the time of the next Image or CompressedImage."""
        stamp_ns = stamp_of(image)
        # 0 is a stamp that no one set.
        frame_time = FrameTime(stamp_ns, stamp_ns, may_share_stamp=stamp_ns == 0)
        if self._last:
            last_image, last, last_arrival_ns = self._last
            by_arrival_ns = last.time_ns + max(arrival_ns - last_arrival_ns, 1)
            if stamp_ns < last.stamp_ns:
                frame_time = replace(frame_time, epoch=last.epoch + 1)
            elif stamp_ns > last.stamp_ns:
                # A coarse clock moves on now and then, and stands still again.
                time_ns = by_arrival_ns if last.shares_stamp else stamp_ns
                frame_time = FrameTime(stamp_ns, time_ns, last.epoch, may_share_stamp=last.shares_stamp)
            elif _is_same_picture(image, last_image):
                frame_time = last
            else:
                frame_time = FrameTime(stamp_ns, by_arrival_ns, last.epoch, shares_stamp=True)
        self._last = image, frame_time, arrival_ns
        return frame_time


def _is_same_picture(image: Message, other: Message) -> bool:
    return getattr(image, "width", 0) == getattr(other, "width", 0) and np.array_equal(
        np.frombuffer(image.data, np.uint8), np.frombuffer(other.data, np.uint8)
    )
