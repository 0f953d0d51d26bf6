"""Which of a bag's label messages belongs to which image. No message belongs to two."""

import bisect
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from saliency_ros.sources.bags.recording import Topic

_PROBES = 8
_MAX_LEAD = 0.05  # of the time between two images


def frame_stamp_ns(images: Topic, number: int) -> int:
    """Return an image's stamp. Where that stands still, the log's time runs on for it."""
    stamp_ns = images.stamp_ns(number)
    if not stamp_ns:
        return int(images.log_times_ns[number])
    if not number or images.stamp_ns(number - 1) != stamp_ns:
        return stamp_ns
    first = bisect.bisect_left(range(number), True, key=lambda other: images.stamp_ns(other) == stamp_ns)
    return stamp_ns + int(images.log_times_ns[number] - images.log_times_ns[first])


def stamps_stand_still(images: Topic) -> bool:
    """Whether a few images from all over the topic show such stamps."""
    return any(_stands_still(images, number) for number in _probes(images))


def _never_moves(topic: Topic) -> bool:
    stamps_ns = {topic.stamp_ns(number) for number in (*_probes(topic), len(topic) - 1)}
    return stamps_ns == {0} or (len(stamps_ns) == 1 and len(topic) > 2)


def _lead_ns(labels: Topic, images: Topic) -> int:
    """Return by how much labels may precede their image: a little, if a simulator sends both at once."""
    times_ns = images.log_times_ns
    reach_ns = int(_MAX_LEAD * (times_ns[-1] - times_ns[0]) / max(len(times_ns) - 1, 1))
    first, stop = (np.searchsorted(times_ns, labels.log_times_ns + side) for side in (-reach_ns, reach_ns))
    return reach_ns if np.mean(first < stop) > 0.9 else 0


def _probes(topic: Topic) -> range:
    return range(0, len(topic), len(topic) // _PROBES + 1)


def _stands_still(images: Topic, number: int) -> bool:
    neighbours = [other for other in (number - 1, number + 1) if 0 <= other < len(images)]
    return images.stamp_ns(number) in (0, *map(images.stamp_ns, neighbours))


class Pairing:
    """By stamp, or else by the order of the log: labels belong to the image that they follow or come with.

    Only the images near a frame are looked at, so that a share of a long bag needs no pass over them all.
    """

    def __init__(self, images: Topic, labels: Topic, tolerance_ms: float) -> None:
        self._images, self._labels, self._tolerance_ns = images, labels, round(tolerance_ms * 1e6)
        self.labels_stand_still, self._images_never_move = _never_moves(labels), _never_moves(images)
        self._lead_ns = _lead_ns(labels, images)

    def labels_of(self, image: int) -> int | None:
        """Return the number of an image's label message, if it has one."""
        if self.labels_stand_still or _stands_still(self._images, image):
            return self._next_in_the_log(image)
        return self._with_its_stamp(image)

    def repeats(self) -> int:
        """Count the label messages that bear the stamp of the one before."""
        return int(np.sum(np.diff(self._labels.stamps_ns(np.arange(len(self._labels)))) == 0))

    def _next_in_the_log(self, image: int) -> int | None:
        stamp_ns, span = self._images.stamp_ns(image), self._images.log_times_ns[image : image + 2]
        ends = np.searchsorted(self._labels.log_times_ns, span - self._lead_ns)
        for number in range(ends[0], ends[1] if len(ends) > 1 else len(self._labels)):
            # Where only some stamps stand still, this may be the late answer to an earlier image.
            is_near = abs(self._labels.stamp_ns(number) - stamp_ns) <= self._tolerance_ns
            if is_near or not stamp_ns or self.labels_stand_still or self._images_never_move:
                return number
        return None

    def _with_its_stamp(self, image: int) -> int | None:
        (order, stamps_ns), stamp_ns = self._by_stamp, self._images.stamp_ns(image)
        reach = [stamp_ns - self._tolerance_ns, stamp_ns + self._tolerance_ns + 1]
        near = order[slice(*np.searchsorted(stamps_ns, reach))]
        if not len(near):
            return None
        logged_ns = self._images.log_times_ns[image]
        best = _nearest(self._labels, near, stamp_ns, logged_ns)
        # The image must be the labels' nearest too. Where time was looped, its stamp has twins elsewhere.
        answered_ns = self._labels.log_times_ns[best]
        delay_ns = abs(answered_ns - logged_ns)
        first, stop = np.searchsorted(
            self._images.log_times_ns, [answered_ns - delay_ns, answered_ns + delay_ns + 1]
        )
        rivals = np.arange(max(min(first, image - 1), 0), min(max(stop, image + 2), len(self._images)))
        owner = _nearest(self._images, rivals, self._labels.stamp_ns(best), answered_ns)
        return best if owner == image else None

    @cached_property
    def _by_stamp(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        stamps_ns = self._labels.stamps_ns(np.arange(len(self._labels)))
        order = np.argsort(stamps_ns, kind="stable")
        return order, stamps_ns[order]


def _nearest(topic: Topic, numbers: NDArray[np.int64], stamp_ns: int, logged_ns: int) -> int:
    """Return the message that is nearest in its stamp, and among equals in its log time."""
    distances_ns = abs(topic.stamps_ns(numbers) - stamp_ns)
    equals = numbers[distances_ns == distances_ns.min()]
    return int(equals[abs(topic.log_times_ns[equals] - logged_ns).argmin()])
