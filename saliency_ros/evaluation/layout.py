"""The files in a folder of results."""

import os
from pathlib import Path

from saliency_ros.errors import OutputError

RESULTS_FORMAT = 1

RUN = "run.json"
JOURNAL = "progress.jsonl"  # only while a run is unfinished
FRAMES = "frames.csv"
OBJECTS = "objects.csv"
BASELINE_FRAMES = "baseline_frames.csv"
BASELINE_OBJECTS = "baseline_objects.csv"
POSITION = "annotation_position.npz"
PICTURES = "report_pictures"
PICTURE_LIST = f"{PICTURES}/list.csv"
REPORT = "report.html"

# Made from the files above, each as <name>.csv.
TABLES = (
    *("salient_objects", "found", "found_by", "tests", "tukey", "nemenyi"),
    *("means", "differences", "centre_bias", "agreement"),
)

OWN_FILES = (
    *(RUN, JOURNAL, FRAMES, OBJECTS, BASELINE_FRAMES, BASELINE_OBJECTS, POSITION, PICTURES, REPORT),
    *(f"{table}.csv" for table in TABLES),
)


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be written to or made, before any work is done for it."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise OutputError(f"cannot write to {folder}: {existing} is not a writable folder")


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that a reader, or a run that is killed, never sees half of it."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
