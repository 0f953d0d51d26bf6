"""Takes chosen frames through the models, on many threads, with the results of one.

Decoding, most models and the measuring of a frame need no other frame. For the rest, each frame waits until
the one before it has its maps. A frame that does not follow the last is preceded by the frames that its
maps depend on, so it makes no difference where a run was split or resumed.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from saliency_ros.attention.objects import Objects
from saliency_ros.errors import FrameError
from saliency_ros.evaluation.run.object_cache import ObjectCache
from saliency_ros.evaluation.run.scorer import Scored, Scorer
from saliency_ros.frame import Frame
from saliency_ros.parallel import ordered_map
from saliency_ros.sources.base import Entry, Source

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class ScoredFrame:
    """A frame with the models' answers to it, and to the frame before if it continues a video."""

    index: int
    entry: Entry
    frame: Frame
    objects: Objects | None
    answers: Mapping[str, Scored]
    previous: Mapping[str, Scored]


class Skipped(NamedTuple):
    """A frame that could not be used."""

    entry: Entry
    reason: str


@dataclass(frozen=True)
class _Step:
    index: int
    entry: Entry
    before: "Future[Mapping[str, Scored]]"  # empty if that frame was skipped
    follows: bool
    done: "Future[Mapping[str, Scored]]"


def sweep(
    source: Source,
    indices: Sequence[int],
    scorer: Scorer,
    consume: Callable[[ScoredFrame], _Result],
    *,
    jobs: int,
    names: Sequence[str] | None = None,
    needs: Callable[[int], Iterable[str]] | None = None,
    object_cache: ObjectCache | None = None,
) -> Iterator[_Result | Skipped]:
    """Yield what `consume` makes of each of the ascending frames.

    `names` are the models to run, if not all. `needs` names those wanted of a frame, if not all of them;
    `ScoredFrame.previous` is then incomplete.
    """
    object_cache = object_cache or ObjectCache()
    history = {
        name: scorer.history_frames[name] for name in (scorer.history_frames if names is None else names)
    }
    in_order = [name for name, frames in history.items() if frames]
    lead_in = (max(history.values(), default=0) + (needs is None)) * source.info.consecutive
    wanted = indices if isinstance(indices, range) else set(indices)

    def work(step: _Step) -> tuple[int, _Result | Skipped | None]:
        answers: dict[str, Scored] = {}
        try:
            frame, objects = object_cache.load(step.index, step.entry)
            needed = history if needs is None else needs(step.index)
            own = scorer.score(step.entry, frame, objects, [name for name in needed if name not in in_order])
            previous = step.before.result() if in_order or step.follows else {}
            previous = previous if step.follows else {}
            if in_order and not previous:
                scorer.reset()
            answers = own | scorer.score(step.entry, frame, objects, in_order)
        except FrameError as error:
            return step.index, Skipped(step.entry, str(error))
        finally:
            if in_order:
                step.before.result()  # a skipped frame must not let the next one overtake
            step.done.set_result(answers)
        scored = ScoredFrame(step.index, step.entry, frame, objects, answers, previous)
        return step.index, consume(scored) if step.index in wanted else None

    for index, result in ordered_map(work, _steps(source, indices, lead_in), jobs):
        if index in wanted:
            yield result  # type: ignore[misc]


def _steps(source: Source, indices: Sequence[int], lead_in: int) -> Iterator[_Step]:
    def with_lead_in() -> Iterator[int]:
        unread = 0
        for index in indices:
            yield from range(max(index - lead_in, unread), index + 1)
            unread = index + 1

    before: Future[Mapping[str, Scored]] = Future()
    before.set_result({})
    last = None
    for index, entry in zip(with_lead_in(), source.select(with_lead_in()), strict=True):
        step = _Step(
            index, entry, before, source.info.consecutive and last == (index - 1, entry.sequence), Future()
        )
        yield step
        before, last = step.done, (index, entry.sequence)
