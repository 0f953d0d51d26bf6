"""Takes every frame of an input through the models and into a folder of results."""

import itertools
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from saliency_ros.errors import InputError
from saliency_ros.evaluation.illustrations import save_illustrations
from saliency_ros.evaluation.protocols import StudyProtocol
from saliency_ros.evaluation.results import Results
from saliency_ros.evaluation.rows import Outcome, measure_entry
from saliency_ros.evaluation.run_record import RunRecord
from saliency_ros.evaluation.scorer import Scorer
from saliency_ros.evaluation.writer import ResultWriter
from saliency_ros.models.selection import ModelChoice
from saliency_ros.parallel import ordered_map
from saliency_ros.sources.base import Entry, Source

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Study:
    """All that decides a run's rows."""

    command: str
    source: Source
    models: Sequence[ModelChoice]
    protocol: StudyProtocol

    def record(self) -> RunRecord:
        """Return the run.json of this study before it has begun."""
        models = {choice.name: {"base": choice.base, "settings": choice.settings} for choice in self.models}
        settings = {"command": self.command, "protocol": self.protocol.name, "models": models}
        return RunRecord(settings, self.source.info)


def run_study(
    study: Study, scorer: Scorer, writer: ResultWriter, *, jobs: int, on_frame: Callable[[], object]
) -> None:
    """Measure the frames that `writer` does not have yet, and complete its results."""
    names = [choice.name for choice in study.models]

    def measure(numbered: tuple[int, Entry]) -> Outcome:
        return measure_entry(*numbered, scorer, names, study.protocol)

    remaining = itertools.islice(enumerate(study.source.entries()), writer.done, None)
    for outcome in ordered_map(measure, remaining, jobs):
        if outcome.skipped is not None:
            _log.warning("skipped frame %s: %s", outcome.name, outcome.skipped)
        writer.add(outcome)
        on_frame()
    if writer.done == len(writer.skipped):
        cause = f": {writer.skipped[0]['reason']}" if writer.skipped else ""
        raise InputError(f"{study.source.info} has no usable frame{cause}")
    save_illustrations(Results(writer.folder), study.source, scorer, jobs)
    writer.finish()
