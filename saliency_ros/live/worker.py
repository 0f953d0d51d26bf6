"""One model on a thread of its own, so that a slow one never holds up a fast one."""

import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from saliency_ros.arrays import Map
from saliency_ros.live.health import DROPPING, IDLE, Code, EventCounter, Status
from saliency_ros.live.history import Capture, ScoreJob
from saliency_ros.live.outputs import (
    FRAME_OUTPUTS,
    MODEL_OUTPUTS,
    Outlet,
    Output,
    frame_message,
    objects_message,
)
from saliency_ros.live.priority import ACTIVE_S, ThreadPriority
from saliency_ros.live.settings import Configuration
from saliency_ros.live.threads import Task, Worker
from saliency_ros.live.timeline import FrameTime
from saliency_ros.live.warm_up import warm_up
from saliency_ros.models.base import Model
from saliency_ros.models.plugin import Plugin
from saliency_ros.models.recent import MAX_GAP_NS
from saliency_ros.models.selection import ModelChoice

_MAX_JOBS = 64
_SPARSE_FRAMES = 2  # gaps in a row before a warning; a single one is only a pause
_TOO_SPARSE = f"starts afresh at every frame, since they are over {MAX_GAP_NS / 1e9:g} s apart"


class ModelWorker(Worker):
    """Works in this order: the newest frame, objects whose map is kept, objects of frames that it skipped.

    A temporal model sees each frame at most once, and in order. It never goes back for a dropped one.
    """

    def __init__(
        self,
        choice: ModelChoice,
        outlet: Outlet,
        configuration: Callable[[], Configuration],
        warn: Callable[[str, str], None],
        priority: ThreadPriority,
    ) -> None:
        super().__init__(choice.name, EventCounter(), warn)
        self.choice = choice
        self.is_ready = False
        self.outlet, self._configuration, self._priority = outlet, configuration, priority
        self._model: Model | None = None
        self._is_temporal = False
        self._last: tuple[FrameTime, Map] | None = None  # a temporal model's latest frame and map
        self._sparse_frames = 0
        self._epoch = 0
        self._map_key = object()  # in `Capture.maps`; `self` as the key would make a reference cycle
        self._newest: Capture | None = None
        self._jobs: deque[ScoreJob] = deque()
        threading.Thread(
            target=self._supervise, name=f"saliency {choice.name} supervisor", daemon=True
        ).start()

    def offer_frame(self, capture: Capture) -> None:
        """Make this the next frame, if anyone wants what follows from it."""
        # Objects may come for any frame, and a temporal model then needs to have seen those before it.
        if any(map(self.outlet.has_subscribers, MODEL_OUTPUTS if self._is_temporal else FRAME_OUTPUTS)):
            with self._changed:
                if self._newest:
                    self._counts.count("dropped")
                self._newest = capture
                self._changed.notify()

    def offer_job(self, job: ScoreJob) -> None:
        """Have these objects scored, if anyone wants the scores."""
        if self.outlet.has_subscribers(Output.OBJECTS):
            with self._changed:
                self._jobs.append(job)
                if len(self._jobs) > _MAX_JOBS:
                    self._jobs.popleft()
                    self._counts.count("unmatched")
                self._changed.notify()

    def status(self) -> Status:
        """Sum up the period since the last call."""
        period = self._counts.close_period()
        values = period.values("frames", "dropped", "scored", "unmatched", "errors") | period.latencies_ms
        if not self.is_ready:
            code, message = Code.WARMING_UP, "warming up"
        elif period.recent["errors"] or self.error:
            code, message = Code.FAILED, self.error or "failed on some frames"
        elif self._sparse_frames >= _SPARSE_FRAMES:
            code, message = Code.SPARSE_FRAMES, _TOO_SPARSE
        elif period.is_dropping:
            code, message = DROPPING
        elif any(map(self.outlet.has_subscribers, MODEL_OUTPUTS)):
            code, message = Code.OK, "running"
        else:
            code, message = IDLE
        return Status(self.choice.name, code, message, values)

    def _supervise(self) -> None:
        """Start working threads, which inherit this one's priority: a lowered one cannot rise again."""
        while not self._stopped:
            working = threading.Thread(target=self._work, name=f"saliency {self.choice.name}", daemon=True)
            working.start()
            working.join()

    def _work(self) -> None:
        if not self.is_ready:
            self._run_guarded(self._prepare)
            self.is_ready = True
        super()._work()

    def _prepare(self) -> None:
        self._model = self.choice.create()
        self._is_temporal = self._model.history_frames > 0
        warm_up(self._model)

    def _next_tasks(self) -> list[Task]:
        with self._changed:
            while not self._stopped and self._priority.adjust():
                newest, self._newest = self._newest, None
                due = [
                    job for job in self._jobs if job.capture is newest or self._map_key in job.capture.maps
                ]
                waiting = deque(job for job in self._jobs if job not in due)
                self._jobs = deque(job for job in waiting if not job.capture.expired)
                self._counts.count("unmatched", len(waiting) - len(self._jobs))
                if not newest and not due and self._jobs:
                    due = [self._jobs.pop()]
                tasks: list[Task] = [partial(self._publish_frame, newest)] if newest else []
                if tasks := tasks + [partial(self._score, job) for job in due]:
                    return tasks
                self._changed.wait(ACTIVE_S if self._priority.is_lowered else None)
        return []

    def _publish_frame(self, capture: Capture) -> None:
        rgb, saliency = capture.rgb.get(), self._map_of(capture)
        if rgb is None or saliency is None:
            return
        configuration = self._configuration()
        for output in filter(self.outlet.has_subscribers, FRAME_OUTPUTS):
            message = frame_message(output, self.outlet.kit, capture.header, rgb, saliency, configuration)
            self.outlet.publish(output, message)
        self._counts.count("frames", since_s=capture.received_s)

    def _score(self, job: ScoreJob) -> None:
        objects = job.objects.get()
        if self._is_temporal:
            saliency = job.capture.maps.get(self._map_key)
        else:
            saliency = self._map_of(job.capture) if objects else None
        if objects is None or saliency is None:
            self._counts.count("unmatched")
            return
        message = objects_message(self.outlet.kit, job.header, objects, saliency, self._configuration())
        self.outlet.publish(Output.OBJECTS, message)
        self._counts.count("scored")

    def _map_of(self, capture: Capture) -> Map | None:
        saliency, rgb = capture.maps.get(self._map_key), capture.rgb.get()
        if saliency is not None or rgb is None or self._model is None:
            return saliency
        frame_time = capture.frame_time
        if frame_time.epoch > self._epoch:
            self._epoch = frame_time.epoch
            self._model.reset()
        if self._last and frame_time == self._last[0]:  # the frame was sent twice
            saliency = self._last[1]
        else:
            camera = capture.camera(rgb)
            started_s = time.thread_time()
            with capture.shared.on(rgb):
                saliency = self._model(rgb, stamp_ns=frame_time.time_ns, camera=camera)
            self._priority.count_frame(time.thread_time() - started_s)
            self.error = ""
            self._configuration().ignore.apply(saliency)
            if self._is_temporal:
                self._remember(frame_time, saliency)
        if self.outlet.has_subscribers(Output.OBJECTS):
            capture.maps[self._map_key] = saliency
        return saliency

    def _remember(self, frame_time: FrameTime, saliency: Map) -> None:
        if self._last and not isinstance(self._model, Plugin):  # a plug-in need not reset after a gap
            is_gap = frame_time.time_ns - self._last[0].time_ns > MAX_GAP_NS
            self._sparse_frames = self._sparse_frames + 1 if is_gap else 0
        self._last = frame_time, saliency
