"""The folder that `saliency detect` writes: its files, its record, and when it may be replaced."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from saliency_ros.errors import OutputError
from saliency_ros.evaluation.detection.accuracy import FIGURES, KEYS
from saliency_ros.evaluation.detection.methods import METHODS
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.csv_text import unguard
from saliency_ros.outputs import check_writable, protect_inputs, remove
from saliency_ros.sources.base import SourceInfo

DETECT_FORMAT = 1
SURE_SCORE = 0.3  # without labels, boxes are counted and compared from here on

RECORD, GROUND_TRUTH = layout.DETECT_RECORD, "ground_truth.json"
ACCURACY, TIMES, PICTURES = "accuracy.csv", "times.csv", "detect_pictures"
TIME_PARTS = ["picture_ms", "detector_ms", "restore_ms"]
TIME_COLUMNS = ["image_id", "sequence", "frame", "method", "boxes", "sure_boxes", *TIME_PARTS, "total_ms"]
_TEXT_COLUMNS = ("category", "label_class", "size", "method", "sequence", "frame")


def results_name(method: str) -> str:
    """Return the name of a method's COCO results."""
    return f"{method}.json"


# The record comes last, so that a folder that has one is complete.
OWN_FILES = (*map(results_name, METHODS), GROUND_TRUTH, ACCURACY, TIMES, PICTURES, layout.REPORT, RECORD)


@dataclass
class DetectRecord:
    """What was run, and all that the report needs beside the two tables."""

    settings: dict[str, Any]
    input: SourceInfo
    versions: dict[str, str]
    frames: int = 0
    labelled_frames: int = 0
    skipped: list[dict[str, str]] = field(default_factory=list)  # sequence, frame, reason
    categories: list[str] = field(default_factory=list)  # those that both the labels and the detector have
    unmatched_labels: dict[str, int] = field(default_factory=dict)  # objects, by class
    unmatched_detections: dict[str, int] = field(default_factory=dict)  # boxes of `focus`, by class
    in_sample: dict[str, int] = field(default_factory=dict)  # frames, by method
    prior_faults: int = 0
    first_prior_fault: str = ""
    resampled: str = ""
    changes: dict[str, int] = field(default_factory=dict)  # objects gained and lost against the letterbox
    pictures: dict[str, list[dict[str, str]]] = field(default_factory=dict)  # file and caption, by role

    def save(self, folder: Path) -> None:
        """Write detect.json."""
        (folder / RECORD).write_text(json.dumps({"format": DETECT_FORMAT, **asdict(self)}, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "DetectRecord":
        """Read detect.json."""
        path = folder / RECORD
        if not path.is_file():
            raise OutputError(f"{folder} is not from `saliency detect`: it has no {RECORD}")
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields.pop("format")) > DETECT_FORMAT:
                raise OutputError(f"{path} has format {version}; upgrade saliency_ros to read it")
            return cls(**fields | {"input": SourceInfo(**fields["input"])})
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise OutputError(f"{path} is damaged or not from saliency_ros: {error!r}") from error

    def is_same_run(self, other: "DetectRecord") -> bool:
        """Whether both have the same input, settings and versions."""
        ours, theirs = ((one.settings, one.input.fingerprint, one.versions) for one in (self, other))
        return ours == theirs


def read_table(folder: Path, name: str) -> pd.DataFrame:
    """Read `ACCURACY` or `TIMES`."""
    columns = TIME_COLUMNS if name == TIMES else [*KEYS, *FIGURES]
    try:
        return pd.read_csv(
            folder / name,
            usecols=columns,
            dtype={key: float for key in columns if key in FIGURES},
            converters={key: unguard for key in columns if key in _TEXT_COLUMNS},
            keep_default_na=False,
            na_values={key: [""] for key in FIGURES},
        )
    except (OSError, ValueError) as error:
        raise OutputError(f"{folder / name} is missing or damaged: {error}") from error


def check_folder(folder: Path, inputs: Iterable[Path], *, overwrite: bool) -> None:
    """Refuse a folder in which a run would harm an input or, unasked, anything else."""
    check_writable(folder)
    protect_inputs(inputs, taken := _taken(folder))
    if taken and not overwrite:
        holdings = {layout.RUN: "results of `saliency evaluate`", RECORD: "other results"}
        held = next((text for name, text in holdings.items() if folder / name in taken), taken[0].name)
        raise OutputError(f"{folder} already holds {held}; choose another --out, or pass --overwrite")


def publish(draft: Path, folder: Path) -> None:
    """Put a finished run in the place of whatever results the folder has."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in reversed(_taken(folder)):
        remove(path)
    for name in OWN_FILES:
        (draft / name).rename(folder / name)


def _taken(folder: Path) -> list[Path]:
    names = [*(layout.OWN_FILES if (folder / layout.RUN).exists() else ()), *OWN_FILES]
    return [path for name in dict.fromkeys(names) if (path := folder / name).exists() or path.is_symlink()]
