"""Counts the messages that were published and never arrived."""

from collections import deque
from collections.abc import Callable, Hashable

_MAX_PUBLISHERS = 64
_INTERVALS, _MIN_INTERVALS = 30, 10
_JITTER = 0.15  # how far an interval may be from a whole number of frame periods
_STEADY_SHARE = 0.9  # of the intervals, which must be that near for the rate to count as steady
_PAUSE_NS = 5_000_000_000


class LossCounter:
    """Calls `on_lost` with the number of messages newly found to be lost.

    The middleware does not report messages that a full queue overwrites, but those leave gaps in the sequence
    numbers or stamps. A loss may show both ways, so the greater of the two totals counts, not their sum.
    """

    def __init__(self, on_lost: Callable[[int], None]) -> None:
        self._on_lost = on_lost
        self._reported = self._in_gaps = self._announced = 0
        self._numbers: dict[Hashable, int] = {}
        self._stamp_ns: int | None = None
        self._intervals_ns: deque[int] = deque(maxlen=_INTERVALS)

    def note_report(self, count: int) -> None:
        """Take a count from the middleware."""
        self._reported += count
        self._announce()

    def note_number(self, publisher: Hashable, number: int) -> None:
        """Take the sequence number that its publisher gave a message. A lower one is a restart."""
        last = self._numbers.pop(publisher, number)
        self._numbers[publisher] = number
        if len(self._numbers) > _MAX_PUBLISHERS:
            del self._numbers[next(iter(self._numbers))]
        self._in_gaps += max(number - last - 1, 0)
        self._announce()

    def forget_numbers(self) -> None:
        """Count no gap up to the next number, which may be another publisher's."""
        self._numbers.clear()

    def note_stamp(self, stamp_ns: int) -> None:
        """Take the stamp of a frame that has no number. Only a camera with a steady rate shows its gaps."""
        last_ns, self._stamp_ns = self._stamp_ns, stamp_ns
        if last_ns is None or not 0 < stamp_ns - last_ns < _PAUSE_NS:
            return
        self._intervals_ns.append(stamp_ns - last_ns)
        if len(self._intervals_ns) < _MIN_INTERVALS or stamp_ns - last_ns < 1.5 * min(self._intervals_ns):
            return
        ordered_ns = sorted(self._intervals_ns)
        # The frame period is the median of the intervals without a loss. The shortest tenth may be bursts.
        single_ns = [each for each in ordered_ns if each < 1.5 * ordered_ns[len(ordered_ns) // 10]]
        periods = [each / single_ns[len(single_ns) // 2] for each in self._intervals_ns]
        if sum(abs(each - max(round(each), 1)) < _JITTER for each in periods) >= _STEADY_SHARE * len(periods):
            self._in_gaps += max(round(periods[-1]) - 1, 0)
            self._announce()

    def _announce(self) -> None:
        if new_losses := max(self._reported, self._in_gaps) - self._announced:
            self._announced += new_losses
            self._on_lost(new_losses)
