"""All that decides a run's rows, and the two passes over any share of its frames."""

import dataclasses
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import Protocol

from saliency_ros.arrays import Shape
from saliency_ros.attention.objects import Objects
from saliency_ros.evaluation.metrics.position import AnnotationPosition, count_targets
from saliency_ros.evaluation.metrics.protocols import StudyProtocol
from saliency_ros.evaluation.run.object_cache import ObjectCache
from saliency_ros.evaluation.run.rows import Outcome, measure_frame
from saliency_ros.evaluation.run.saved_maps import SavedMaps
from saliency_ros.evaluation.run.scorer import LocalScorer, Scorer
from saliency_ros.evaluation.run.sweep import ScoredFrame, Skipped, sweep
from saliency_ros.evaluation.store.run_record import RunRecord
from saliency_ros.models.selection import ModelChoice
from saliency_ros.sources.base import Source
from saliency_ros.sources.options import InputOptions


@dataclasses.dataclass(frozen=True)
class Study:
    """The settings of a run."""

    command: str
    options: InputOptions
    models: Sequence[ModelChoice]
    saved: Sequence[SavedMaps]
    protocol: StudyProtocol

    @property
    def names(self) -> list[str]:
        """The models and the saved maps, in the order of their rows."""
        return [*(choice.name for choice in self.models), *(maps.name for maps in self.saved)]

    def inputs(self, source: Source) -> list[Path]:
        """Return all files that a run reads."""
        own = (file for choice in self.models for file in choice.files)
        return [*source.files, *own, *(file for maps in self.saved for file in maps.files())]

    def local_scorer(self) -> LocalScorer:
        """Return a scorer with fresh models."""
        return LocalScorer({choice.name: choice.create() for choice in self.models}, self.saved)

    def record(self, source: Source) -> RunRecord:
        """Return the run.json of this study before it has begun."""
        models = {choice.name: {"base": choice.base, "settings": choice.settings} for choice in self.models}
        for maps in self.saved:
            models[maps.name] = {
                "base": "saved maps",
                "settings": {"folder": str(maps.folder), "files": maps.fingerprint, "values": maps.kind},
            }
        options = dataclasses.asdict(self.options)
        settings: dict[str, object] = {
            "command": self.command,
            "protocol": self.protocol.name,
            "input": options,
            "models": models,
        }
        settings["weights"] = {
            choice.name: choice.files_digest for choice in self.models if choice.files_digest
        }
        return RunRecord(settings, source.info)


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
                scored, self.study.names, self.scorer.was_fitted_on, self.study.protocol, position
            )

        for result in sweep(
            self.source, indices, self.scorer, measure, jobs=self.jobs, object_cache=self.object_cache
        ):
            if isinstance(result, Skipped):
                yield Outcome(result.entry.sequence, result.entry.name, skipped=result.reason)
            else:
                yield result
