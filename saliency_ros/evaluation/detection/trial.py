"""From what a user asks of `detect` to a trial, with every mistake found before any work is done."""

import dataclasses
import os
import platform
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from saliency_ros import __version__
from saliency_ros.detectors import Detector
from saliency_ros.errors import SettingError
from saliency_ros.evaluation.detection.store import DetectRecord
from saliency_ros.labels import category_of
from saliency_ros.models.selection import GivenModel, ModelChoice, choose_models
from saliency_ros.sources.base import Source, fingerprint_files
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import open_source

_POSITION, _GIVEN = "position", "prior"
_INHERITED = ("weights", "horizon")


@dataclass(frozen=True)
class Trial:
    """A detector, an input, the prior of `focus`, and that of the fixed tiles."""

    detector: Detector
    source: Source
    options: InputOptions
    prior: ModelChoice
    position: ModelChoice
    shrink_overview: bool = True

    @property
    def inputs(self) -> list[Path]:
        """All files that a run reads."""
        models = (part for choice in (self.prior, self.position) for part in choice.with_parts())
        return [*self.source.files, *self.detector.files, *(file for part in models for file in part.files)]

    @property
    def is_repeatable(self) -> bool:
        """Whether the record tells all that decides the boxes. Of the user's own code it cannot."""
        return self.detector.threads is not None and not self.prior.given

    def record(self) -> DetectRecord:
        """Return the record of a run that has yet to begin."""
        detector = self.detector
        keys = ("name", "kind", "threads", "score_floor", "suppression")
        described = {key: getattr(detector, key) for key in keys} | {
            "size": list(detector.shape[::-1]),
            "class_names": detector.class_names,
            "fingerprint": fingerprint_files(detector.files),
        }
        settings: dict[str, object] = {
            "shrink_overview": self.shrink_overview,
            "detector": described,
            "input": dataclasses.asdict(self.options),
        }
        for role, choice in (("prior", self.prior), ("position", self.position)):
            settings[role] = {
                key: getattr(choice, key) for key in ("name", "base", "settings", "files_digest")
            }
        versions = {"saliency_ros": __version__, "python": platform.python_version()}
        return DetectRecord(settings, self.source.info, versions)


def plan_trial(
    path: str | os.PathLike[str],
    detector: Detector,
    model: str | Callable[..., Any],
    settings: Mapping[str, object],
    options: InputOptions,
) -> Trial:
    """Check the settings and open the input."""
    name, given = (model, {}) if isinstance(model, str) else (_GIVEN, {_GIVEN: GivenModel(model, "Python")})
    (prior,) = choose_models([name], settings, given)
    used = {_POSITION, *(part.name for part in prior.with_parts())}
    if idle := [key for key in settings if key.partition(".")[0] not in used]:
        raise SettingError(f"the setting {idle[0]} would have no effect; the prior is {name}")
    # The fixed tiles are a fair rival only if they know what the prior knows of the camera.
    inherited = {f"{_POSITION}.{key}": prior.settings[key] for key in _INHERITED if key in prior.settings}
    (position,) = choose_models([_POSITION], {**inherited, **settings}, given)

    # Road users that are no targets are read too, or finding one would count as a mistake.
    reading = dataclasses.replace(options, classes=options.classes and f"{options.classes},road_users")
    source = open_source(os.fspath(path), reading, also_read=detector.files)
    known = {category_of(name) for name in detector.class_names}
    if source.classes and detector.lists_classes and known.isdisjoint(map(category_of, source.classes)):
        raise SettingError(
            f"no class of {detector.name} ({', '.join(detector.class_names[:8])}) has the name of one of the "
            f"labels' ({', '.join(source.classes[:8])}); rename them with --class-names"
        )
    if not source.info.consecutive and not prior.given and prior.create().history_frames:
        source.info.notes.append(
            f"{name} looks at earlier frames, but these are stills; --fps makes a video."
        )
    return Trial(detector, source, options, prior, position)
