"""When the launch file starts the node again. `launch`'s own respawn would also repeat a bad setting."""

import time
from collections.abc import Callable

from saliency_ros.errors import NodeError

_BAD_SETTING_STATUS = 2
_MAX_DELAY_S = 30.0
_STABLE_S = 60.0
_MAX_RESPAWNS = 10  # in a row; each crash leaves a shared-memory segment behind


class Respawning:
    """Waits twice as long after each crash that follows closely on the last."""

    def __init__(self, *, is_included: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self._is_included, self._clock = is_included, clock
        self._started_s = clock()
        self._respawns = 0

    def delay_s(self, status: int) -> float | None:
        """Return the wait before the next start, or None if the node was asked to stop.

        Raises:
            NodeError: Another start would fail alike.
        """
        if status == 0:
            return None
        if self._clock() - self._started_s >= _STABLE_S:
            self._respawns = 0
        # Someone who runs the file directly wants to hear of an error at once. A signal is negative.
        if status == _BAD_SETTING_STATUS or (status > 0 and not self._is_included):
            raise NodeError(f"saliency_node ended with status {status}")
        if self._respawns == _MAX_RESPAWNS:
            raise NodeError(f"saliency_node crashed {_MAX_RESPAWNS + 1} times in a row")
        delay_s = min(2.0**self._respawns, _MAX_DELAY_S)
        self._respawns += 1
        self._started_s = self._clock() + delay_s
        return delay_s
