"""Lets a heavy model's thread yield the processor to the light ones."""

import os
import threading
import time
from contextlib import suppress

_HEAVY_S = 0.015
_STREAK_FRAMES = 5  # in a row, so that a new frame size, with its set-up, does not count
_NICENESS = 10
ACTIVE_S = 2.0  # how long after a frame a model still counts as active


class ThreadPriority:
    """Lowers a model's thread while its frames are heavy and another model works on light ones.

    `light_frames_s` is shared between the models: when each last had a light frame, by name.
    """

    def __init__(self, model: str, light_frames_s: dict[str, float]) -> None:
        self._model, self._light_frames_s = model, light_frames_s
        self._is_heavy = False
        self._frames_of_other_kind = 0
        self._frame_s = 0.0
        self.is_lowered = False

    def count_frame(self, processor_s: float) -> None:
        """Note the processor time that a frame took."""
        self._frame_s = time.monotonic()
        is_heavy = processor_s > _HEAVY_S
        if not is_heavy:
            self._light_frames_s[self._model] = self._frame_s
        self._frames_of_other_kind = self._frames_of_other_kind + 1 if is_heavy != self._is_heavy else 0
        if self._frames_of_other_kind == _STREAK_FRAMES:
            self._is_heavy, self._frames_of_other_kind = is_heavy, 0

    def adjust(self) -> bool:
        """Lower the calling thread if that is due. False means that it must hand over to a new thread.

        Only root may raise a thread's priority again, but a new thread starts with that of its creator.
        """
        was_lowered, self.is_lowered = self.is_lowered, self._is_heavy and self._holds_up_others()
        if self.is_lowered and not was_lowered:
            thread = threading.get_native_id()
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + _NICENESS)
        return self.is_lowered or not was_lowered

    def _holds_up_others(self) -> bool:
        others_s = [at_s for model, at_s in self._light_frames_s.copy().items() if model != self._model]
        return bool(others_s) and time.monotonic() - min(self._frame_s, max(others_s)) < ACTIVE_S
