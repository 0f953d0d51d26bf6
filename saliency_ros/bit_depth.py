"""16-bit samples to 8 bits, although no format says how many of the 16 a sensor fills."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.errors import FrameError

_USUAL_DEPTHS = (10, 12, 14, 16)
_RECENT_FRAMES = 300
_SURVEYED_FRAMES = 16


class BitDepth:
    """The `stated` depth or, for 0, the least usual one that holds the picture."""

    def __init__(self, stated: int = 0) -> None:
        self.stated = stated

    def to_8_bits(self, samples: NDArray[Any]) -> NDArray[np.uint8]:
        """Scale 16-bit samples, and pass 8-bit ones on."""
        if samples.dtype == np.uint8:
            return samples
        depth = self.stated
        if not depth:
            needed = int(samples.max()).bit_length()
            depth = self._steadied(next(usual for usual in _USUAL_DEPTHS if usual >= needed))
        return np.asarray(cv2.convertScaleAbs(samples, alpha=255 / (2**depth - 1)), np.uint8)

    def _steadied(self, needed: int) -> int:
        return needed


class RecentDepth(BitDepth):
    """For a live camera: the most that its recent frames needed, so that a dark one does not flash up."""

    def __init__(self, stated: int = 0) -> None:
        super().__init__(stated)
        self.needed: deque[int] = deque(maxlen=_RECENT_FRAMES)

    def _steadied(self, needed: int) -> int:
        self.needed.append(needed)
        return max(self.needed.copy())  # another thread may be appending


class SurveyedDepth(BitDepth):
    """For a recording: at least what frames from all over it need, whatever the order of work."""

    def __init__(self, stated: int, count: int, decode: Callable[[int, BitDepth], object]) -> None:
        super().__init__(stated)
        self._count, self._decode = count, decode

    def _steadied(self, needed: int) -> int:
        return max(needed, self._surveyed)

    @cached_property
    def _surveyed(self) -> int:
        seen = RecentDepth()
        for number in range(0, self._count, self._count // _SURVEYED_FRAMES + 1):
            with suppress(FrameError, OSError):
                self._decode(number, seen)
        return max(seen.needed, default=0)


OWN_DEPTH = BitDepth()
