"""Workers on Dask distributed. Each opens the input itself, at the same path, and reads its own share."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from saliency_ros import __version__
from saliency_ros.arrays import Shape
from saliency_ros.errors import InputError, SettingError
from saliency_ros.evaluation.metrics.position import AnnotationPosition
from saliency_ros.evaluation.run.scorer import LocalScorer
from saliency_ros.evaluation.run.study import Study
from saliency_ros.evaluation.run.workers import LocalWorkers
from saliency_ros.evaluation.store.writer import Outcome
from saliency_ros.sources.base import Source
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import DEMO, open_source

_log = logging.getLogger(__name__)
_Result = TypeVar("_Result")
_SHARE_FRAMES = (4, 100)  # a share repeats a frame or two, and is what a lost worker loses
_CONNECT_TIMEOUT_S = 10
_PATIENCE_S = 10


@contextmanager
def connect(address: str, study: Study, source: Source) -> Iterator["ClusterWorkers"]:
    """Connect to a scheduler."""
    try:
        import distributed
    except ImportError as error:
        raise SettingError("--scheduler needs Dask: pip install distributed") from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        try:
            yield ClusterWorkers(client, study, source)
        except (CancelledError, distributed.KilledWorker) as error:
            raise OSError(f"the cluster at {address} gave up: {error}") from error


@dataclass(frozen=True)
class _Job:
    """What a worker needs in order to do any share."""

    study: Study
    path: str
    fingerprint: str
    source: Source | None
    version: str = __version__

    def workers(self, scorer: LocalScorer) -> LocalWorkers:
        if self.version != __version__:
            raise InputError(f"a worker has saliency_ros {__version__}, and the run has {self.version}")
        source = self.source or _reopen(self.path, self.study.options, self.fingerprint)
        return LocalWorkers(self.study, source, scorer, jobs=1)

    def count(self, indices: range, grid: Shape) -> AnnotationPosition:
        return self.workers(LocalScorer({})).count(indices, grid, int)

    def measure(self, indices: range, position: bytes | None) -> list[Outcome]:
        unpacked = AnnotationPosition.from_bytes(position) if position else None
        return list(self.workers(self.study.local_scorer()).measure(indices, unpacked))


@lru_cache(maxsize=2)
def _reopen(path: str, options: InputOptions, fingerprint: str) -> Source:
    source = open_source(path or DEMO, options)
    if source.info.fingerprint != fingerprint:
        raise InputError(f"a worker finds other files at {path}; all must see the same ones")
    return source


class ClusterWorkers:
    """Dask gives the share of a lost worker to another."""

    def __init__(self, client: Any, study: Study, source: Source) -> None:
        self._client = client
        self._job = _Job(
            study, source.info.path, source.info.fingerprint, source if source.is_portable else None
        )

    def count(self, indices: range, grid: Shape, on_frames: Callable[[int], object]) -> AnnotationPosition:
        total = AnnotationPosition.empty(grid)
        for share, counted in self._shared_out(self._job.count, indices, grid):
            total += counted
            on_frames(len(share))
        return total

    def measure(self, indices: range, position: AnnotationPosition | None) -> Generator[Outcome, None, None]:
        for _, outcomes in self._shared_out(
            self._job.measure, indices, position.to_bytes() if position else None
        ):
            yield from outcomes

    def _shared_out(
        self, task: Callable[[range, Any], _Result], indices: range, argument: object
    ) -> Iterator[tuple[range, _Result]]:
        running: deque[tuple[range, Any]] = deque()
        while indices or running:
            window = 3 * max(sum(self._client.nthreads().values()), 1)  # workers may join and leave
            while indices and len(running) < window:
                size = min(max(len(indices) // window, _SHARE_FRAMES[0]), _SHARE_FRAMES[1])
                share, indices = indices[:size], indices[size:]
                running.append((share, self._client.submit(task, share, argument, pure=False)))
            share, future = running.popleft()
            yield share, self._result(future)

    def _result(self, future: Any) -> Any:
        from distributed import TimeoutError as DaskTimeoutError

        while True:
            try:
                return future.result(timeout=_PATIENCE_S)
            except DaskTimeoutError:
                if not self._client.nthreads():
                    _log.warning("the scheduler has no worker; waiting for one")
