"""Threads that work beside the node's own, and outlive whatever a task raises."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from typing import TypeAlias

from saliency_ros.live.health import EventCounter

Task: TypeAlias = Callable[[], None]


class Worker(ABC):
    """Runs the tasks of `_next_tasks`. What one raises is counted, logged and kept in `error`."""

    def __init__(self, name: str, counts: EventCounter, warn: Callable[[str, str], None]) -> None:
        self._name, self._counts, self._warn = name, counts, warn
        self.error = ""
        self._changed = threading.Condition()
        self._stopped = False

    def stop(self) -> None:
        """Take no more work. The thread ends when its task returns."""
        with self._changed:
            self._stopped = True
            self._changed.notify()

    def report(self, error: str) -> None:
        """Note a failure."""
        self.error = error.partition("\n")[0]
        self._counts.count("errors")
        self._warn(self._name, f"{self._name} failed: {self.error}")

    @abstractmethod
    def _next_tasks(self) -> list[Task]:
        """Wait for tasks. An empty list ends the thread."""

    def _work(self) -> None:
        while tasks := self._next_tasks():
            while tasks:
                self._run_guarded(tasks.pop(0))

    def _run_guarded(self, task: Task) -> None:
        try:
            task()
        except (Exception, SystemExit) as error:  # noqa: BLE001 (whatever one model does, the others go on)
            self.report(f"{type(error).__name__}: {error}")


class QueueWorker(Worker):
    """Takes tasks in order, and drops the oldest of over `most_waiting`. The first starts its thread."""

    def __init__(
        self, name: str, counts: EventCounter, warn: Callable[[str, str], None], most_waiting: int = 1
    ) -> None:
        super().__init__(name, counts, warn)
        self._tasks: deque[Task] = deque(maxlen=most_waiting)
        self._is_started = False

    def offer(self, task: Task) -> bool:
        """Queue a task, and return whether an older one had to make room."""
        with self._changed:
            if not self._is_started:
                self._is_started = True
                threading.Thread(target=self._work, name=f"saliency {self._name}", daemon=True).start()
            is_full = len(self._tasks) == self._tasks.maxlen
            self._tasks.append(task)
            self._changed.notify()
        return is_full

    def _next_tasks(self) -> list[Task]:
        with self._changed:
            self._changed.wait_for(lambda: self._tasks or self._stopped)
            if self._stopped:
                self._tasks.clear()
            return [self._tasks.popleft()] if self._tasks else []
