"""What a run records beside its rows: in run.json what was run and skipped, and where the targets lay."""

import json
import platform
from dataclasses import asdict, dataclass, field, replace
from importlib import metadata
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from saliency_ros import __version__
from saliency_ros.errors import OutputError
from saliency_ros.evaluation.metrics.position import AnnotationPosition
from saliency_ros.evaluation.metrics.protocols import PROTOCOLS
from saliency_ros.evaluation.store import layout
from saliency_ros.outputs import write_whole
from saliency_ros.sources.base import SourceInfo

# How the other frames weigh among the negatives of sAUC: each alike or, in format 1, by its targets' area.
FRAMES_ALIKE, BY_TARGET_AREA = "frames_alike", "by_target_area"


def _versions() -> dict[str, str]:
    libraries = {module.__name__: str(module.__version__) for module in (np, cv2)}
    libraries["numba"] = metadata.version("numba")
    return {"saliency_ros": __version__, "python": platform.python_version(), **libraries}


@dataclass(frozen=True)
class RunRecord:
    """`settings` holds `command`, `protocol`, `input`, and `models`, each with its `base` and `settings`."""

    settings: dict[str, Any]
    input: SourceInfo
    versions: dict[str, str] = field(default_factory=_versions)
    sauc_weighting: str = FRAMES_ALIKE
    complete: bool = False
    frames_evaluated: int = 0
    skipped: list[dict[str, str]] = field(default_factory=list)  # sequence, frame, reason

    def difference(self, other: "RunRecord") -> str | None:
        """Name what would make the two runs' rows differ, if anything."""
        if self.input.fingerprint != other.input.fingerprint:
            return "another input"
        if self.versions["saliency_ros"] != other.versions["saliency_ros"]:
            return "another version of saliency_ros"
        # As text, because the order of the models is the order of the rows.
        changed = [
            key
            for key in self.settings | other.settings
            if json.dumps(self.settings.get(key)) != json.dumps(other.settings.get(key))
        ]
        return f"other settings ({', '.join(changed)})" if changed else None

    def adds_models_to(self, earlier: "RunRecord") -> bool:
        """Whether this run has further models, and is otherwise the same."""
        shared = {
            key: {name: self.settings[key].get(name) for name in earlier.settings.get(key, ())}
            for key in ("models", "weights")
        }
        has_more = len(self.settings["models"]) > len(earlier.settings["models"])
        return has_more and not earlier.difference(replace(self, settings=self.settings | shared))

    def save(self, folder: Path) -> None:
        """Write run.json."""
        fields = {"format": layout.RESULTS_FORMAT, **asdict(self)}
        write_whole(folder / layout.RUN, json.dumps(fields, indent=2).encode() + b"\n")

    @classmethod
    def load(cls, folder: Path) -> "RunRecord":
        """Read run.json."""
        path = folder / layout.RUN
        if not path.is_file():
            raise OutputError(f"{folder} is not a folder of results: it has no {layout.RUN}")
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("format")) > layout.RESULTS_FORMAT:
                raise OutputError(f"{path} has format {version}; upgrade saliency_ros to read it")
            if version == 1:
                fields["sauc_weighting"] = BY_TARGET_AREA
            record = cls(**fields | {"input": SourceInfo(**fields["input"])})
            if missing := {"command", "protocol", "input", "models"} - record.settings.keys():
                raise KeyError(min(missing))
            if record.settings["protocol"] not in PROTOCOLS or "saliency_ros" not in record.versions:
                raise ValueError("unknown protocol or version")
            return record
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise OutputError(f"{path} is damaged or not from saliency_ros: {error!r}") from error


def load_position(folder: Path) -> AnnotationPosition | None:
    """Read the mean annotation position. The results of an unlabelled input have none."""
    path = folder / layout.POSITION
    try:
        return AnnotationPosition.from_bytes(path.read_bytes()) if path.exists() else None
    except Exception as error:  # NumPy passes on the errors of zipfile, zlib and its own parser
        raise OutputError(f"{path} is damaged: {error}") from error
