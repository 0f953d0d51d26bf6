"""Where maps and object scores come from: this process, or a live node."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol, TypeAlias

from saliency_ros.arrays import Map
from saliency_ros.attention.objects import Objects
from saliency_ros.attention.scores import Scores, score_objects
from saliency_ros.frame import Frame
from saliency_ros.models.base import Model

Scored: TypeAlias = tuple[str, Map, Scores | None]


class Scorer(Protocol):
    """Runs models on a frame."""

    def score(self, frame: Frame, objects: Objects | None, names: Sequence[str]) -> Iterator[Scored]:
        """Yield each named model's map and, if there are `objects`, their scores."""


class LocalScorer:
    """Runs models in the calling thread."""

    def __init__(self, models: Mapping[str, Model]) -> None:
        self._models = models

    def score(self, frame: Frame, objects: Objects | None, names: Sequence[str]) -> Iterator[Scored]:
        for name in names:
            saliency = self._models[name](frame.rgb, stamp_ns=frame.stamp_ns, camera=frame.camera)
            yield name, saliency, score_objects(saliency, objects) if objects else None
