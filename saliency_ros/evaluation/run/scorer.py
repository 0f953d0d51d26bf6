"""Where maps and object scores come from: this process, or a live node."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from saliency_ros.arrays import Map, Rgb
from saliency_ros.attention.objects import Objects
from saliency_ros.attention.scores import Scores, score_objects
from saliency_ros.evaluation.run.saved_maps import reading
from saliency_ros.frame import Frame
from saliency_ros.imaging.sharing import SharedWork
from saliency_ros.models.base import Model
from saliency_ros.sources.base import Entry


class Scored(NamedTuple):
    """A model's answer to a frame. Without objects there are no scores."""

    saliency: Map
    scores: Scores | None

    @classmethod
    def of(cls, saliency: Map, objects: Objects | None) -> "Scored":
        """Score the objects on a map."""
        return cls(saliency, score_objects(saliency, objects) if objects else None)


class Scorer(Protocol):
    """Runs models. `history_frames` has each one's name, and what `Model.history_frames` says of it."""

    history_frames: Mapping[str, int]

    def score(
        self, entry: Entry, frame: Frame, objects: Objects | None, names: Sequence[str]
    ) -> dict[str, Scored]:
        """Return the named models' answers, or raise FrameError."""

    def reset(self) -> None:
        """Note that the next frame does not follow the last."""

    def was_fitted_on(self, name: str, rgb: Rgb) -> bool:
        """Whether the named model's weights have seen this picture."""


class LocalScorer:
    """Runs models in the calling thread."""

    def __init__(self, models: Mapping[str, Model]) -> None:
        self._models = models
        self.history_frames: Mapping[str, int] = {
            name: model.history_frames for name, model in models.items()
        }

    def score(
        self, entry: Entry, frame: Frame, objects: Objects | None, names: Sequence[str]
    ) -> dict[str, Scored]:
        with SharedWork().on(frame.rgb), reading(entry):
            return {
                name: Scored.of(
                    self._models[name](frame.rgb, stamp_ns=frame.stamp_ns, camera=frame.camera), objects
                )
                for name in names
            }

    def reset(self) -> None:
        for model in self._models.values():
            model.reset()

    def was_fitted_on(self, name: str, rgb: Rgb) -> bool:
        return self._models[name].was_fitted_on(rgb)
