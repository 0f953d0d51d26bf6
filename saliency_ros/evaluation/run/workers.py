"""The two passes over any share of a study's frames."""

import dataclasses
from collections.abc import Callable, Generator
from typing import Protocol

from saliency_ros.arrays import Shape
from saliency_ros.attention.objects import Objects
from saliency_ros.evaluation.metrics.position import AnnotationPosition
from saliency_ros.evaluation.run.label_pass import count_targets
from saliency_ros.evaluation.run.object_cache import ObjectCache
from saliency_ros.evaluation.run.rows import measure_frame
from saliency_ros.evaluation.run.scorer import Scorer
from saliency_ros.evaluation.run.study import Study
from saliency_ros.evaluation.run.sweep import ScoredFrame, Skipped, sweep
from saliency_ros.evaluation.store.writer import Outcome
from saliency_ros.sources.base import Source


class Workers(Protocol):
    """Whoever does the passes: this machine, or many."""

    def count(self, indices: range, grid: Shape, on_frames: Callable[[int], object]) -> AnnotationPosition:
        """Take the pass over the labels."""

    def measure(self, indices: range, position: AnnotationPosition | None) -> Generator[Outcome, None, None]:
        """Take the pass over the pictures, and yield the frames in order."""


@dataclasses.dataclass(frozen=True)
class LocalWorkers:
    """Workers in this process."""

    study: Study
    source: Source
    scorer: Scorer
    jobs: int
    object_cache: ObjectCache = dataclasses.field(default_factory=ObjectCache)

    def count(self, indices: range, grid: Shape, on_frames: Callable[[int], object]) -> AnnotationPosition:
        def on_frame(index: int, objects: Objects | None) -> None:
            if objects is not None:
                self.object_cache.keep(index, objects)
            on_frames(1)

        return count_targets(self.source, indices, grid, jobs=self.jobs, on_frame=on_frame)

    def measure(self, indices: range, position: AnnotationPosition | None) -> Generator[Outcome, None, None]:
        def measure(scored: ScoredFrame) -> Outcome:
            return measure_frame(
                scored, self.study.measured, self.scorer.was_fitted_on, self.study.protocol, position
            )

        names = self.study.measured
        for result in sweep(
            self.source,
            indices,
            self.scorer,
            measure,
            jobs=self.jobs,
            names=names,
            object_cache=self.object_cache,
        ):
            if isinstance(result, Skipped):
                yield Outcome(result.entry.sequence, result.entry.name, skipped=result.reason)
            else:
                yield result
