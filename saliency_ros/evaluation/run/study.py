"""All that decides a run's rows."""

import dataclasses
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from saliency_ros.errors import FrameError, SettingError
from saliency_ros.evaluation.metrics.protocols import StudyProtocol
from saliency_ros.evaluation.run.saved_maps import SavedMaps
from saliency_ros.evaluation.run.scorer import LocalScorer
from saliency_ros.evaluation.store.run_record import RunRecord
from saliency_ros.models.plugin import Plugin
from saliency_ros.models.selection import GivenModel, ModelChoice
from saliency_ros.sources.base import Source
from saliency_ros.sources.options import InputOptions

_SAMPLED_FRAMES = 3


@dataclasses.dataclass(frozen=True)
class Study:
    """The settings of a run. `stored` names the models whose rows an earlier run has made."""

    command: str
    options: InputOptions
    models: Sequence[ModelChoice]
    saved: Sequence[SavedMaps]
    protocol: StudyProtocol
    pair: Sequence[str] = ()
    stored: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        """The models, in the order of their rows."""
        return [choice.name for choice in self.models]

    @property
    def measured(self) -> list[str]:
        """The models that this run computes."""
        return [name for name in self.names if name not in self.stored]

    def inputs(self, source: Source) -> list[Path]:
        """Return all files that a run reads."""
        own = (file for choice in self.models for file in choice.files)
        return [*source.files, *own, *(file for maps in self.saved for file in maps.files())]

    def local_scorer(self) -> LocalScorer:
        """Return a scorer with fresh models."""
        return LocalScorer({choice.name: choice.create() for choice in self.models})

    def record(self, source: Source, *, is_kept: bool = True) -> RunRecord:
        """Return the run.json of this study before it has begun."""
        settings: dict[str, object] = {
            "command": self.command,
            "protocol": self.protocol.name,
            "input": dataclasses.asdict(self.options),
            "models": {choice.name: _describe(choice, source if is_kept else None) for choice in self.models},
            "weights": {choice.name: choice.files_digest for choice in self.models if choice.files_digest},
        }
        return RunRecord(settings, source.info)


def check_pair(pair: Sequence[str], models: Sequence[str]) -> None:
    """Refuse a `pair` that is not two of the run's models."""
    if pair and (len(pair) != 2 or len(set(pair) & set(models)) != 2):
        raise SettingError(f"--pair must name two of {', '.join(models)}")


def _describe(choice: ModelChoice, source: Source | None) -> dict[str, object]:
    settings = dict(choice.settings)
    for part in choice.with_parts():
        if part.given and source:
            identity = part.given.identity or {"maps": _digest_maps(part.name, part.given, source)}
            prefix = f"{part.name}." * (part is not choice)
            settings |= {prefix + key: value for key, value in identity.items()}
    return {"base": choice.given.kind if choice.given else choice.base, "settings": settings}


def _digest_maps(name: str, given: GivenModel, source: Source) -> str:
    """Nothing else tells whether a user's function is still the one whose rows are stored."""
    model, digest, count = Plugin(name, given.model), 0, source.info.frame_count
    length = 1 + (model.history_frames > 0)  # a model with memory may give zeros for its first frame
    for first in range(0, count, -(-count // _SAMPLED_FRAMES)):
        model.reset()
        for entry in source.select(range(first, min(first + length, count))):
            with suppress(FrameError):
                frame = entry.load()
                digest = zlib.crc32(
                    model(frame.rgb, stamp_ns=frame.stamp_ns, camera=frame.camera).data, digest
                )
    return f"{digest:08x}"
