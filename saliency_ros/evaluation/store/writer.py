"""Appends rows so that a run that stops at any moment can go on where it was."""

import dataclasses
import fcntl
import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from saliency_ros.errors import OutputError
from saliency_ros.evaluation.metrics.position import AnnotationPosition
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.columns import HEADERS
from saliency_ros.evaluation.store.csv_text import encode_rows
from saliency_ros.evaluation.store.run_record import RunRecord, load_position
from saliency_ros.outputs import check_writable, remove, write_whole


@dataclasses.dataclass(frozen=True)
class Outcome:
    """What became of one frame: lines for each file of `HEADERS`, or the reason why it was skipped."""

    sequence: str
    name: str
    lines: dict[str, bytes] = dataclasses.field(default_factory=dict)
    skipped: str | None = None


class ResultWriter(ExitStack):
    """One run's hold on its folder.

    After each frame's rows, a line in the journal notes the length of every file. Resuming cuts the files
    back to the last such line. The folder is not touched before the first usable frame, so a run that has
    none leaves no empty result and replaces no earlier one.
    """

    def __init__(self, folder: Path, record: RunRecord, *, overwrite: bool) -> None:
        super().__init__()
        self.folder, self.record = folder, record
        self.done = 0  # frames dealt with, skipped ones included
        self.skipped: list[dict[str, str]] = []
        self.position: AnnotationPosition | None = None  # saved with the first rows, and loaded to resume
        self.earlier: RunRecord | None = None  # a finished run here, to which this one only adds models
        self._overwrite = overwrite
        self._files: dict[str, BinaryIO] = {}
        self._locked = False

    def __enter__(self) -> "ResultWriter":
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._claim()
            on_failure.pop_all()
        return self

    def add(self, outcome: Outcome) -> None:
        """Save the next frame."""
        self.done += 1
        new_skips = []
        if outcome.skipped is not None:
            new_skips = [{"sequence": outcome.sequence, "frame": outcome.name, "reason": outcome.skipped}]
            self.skipped += new_skips
            if not self._files:
                return
        if not self._files:
            self._begin()
            new_skips = self.skipped
        for name, lines in outcome.lines.items():
            self._append(name, lines)
        sizes = {name: self._files[name].tell() for name in HEADERS}
        note = {"done": self.done, "sizes": sizes, "skipped": new_skips}
        self._append(layout.JOURNAL, json.dumps(note).encode() + b"\n")

    def finish(self) -> None:
        """Mark the run as complete."""
        for file in self._files.values():
            os.fsync(file.fileno())
        self.record = dataclasses.replace(
            self.record, complete=True, frames_evaluated=self.done - len(self.skipped), skipped=self.skipped
        )
        self.record.save(self.folder)
        (self.folder / layout.JOURNAL).unlink()

    def adopt_addition(self) -> None:
        """Put a finished run with further models in the earlier one's place. If cut short, this can go on."""
        addition = self.folder / layout.ADDITION
        if not (addition / layout.RUN).exists() or not RunRecord.load(addition).complete:
            return
        for name in layout.DERIVED_FILES:
            remove(self.folder / name)
        for name in (*HEADERS, layout.PICTURES):
            if (addition / name).exists():
                remove(self.folder / name)
                (addition / name).rename(self.folder / name)
        (addition / layout.RUN).replace(self.folder / layout.RUN)
        remove(addition)

    def _claim(self) -> None:
        check_writable(self.folder)
        if not self.folder.exists():
            return
        if (self.folder / layout.DETECT_RECORD).exists():
            raise OutputError(f"{self.folder} holds results of `saliency detect`; choose another --out")
        self._lock()
        self.adopt_addition()
        taken = [name for name in layout.OWN_FILES if (self.folder / name).exists()]
        if self._overwrite or not taken:
            return
        advice = "choose another --out, or pass --overwrite to replace"
        if layout.RUN not in taken:
            raise OutputError(f"{self.folder} already holds {taken[0]}; {advice} it")
        earlier = RunRecord.load(self.folder)
        if earlier.complete and self.record.adds_models_to(earlier):
            self.earlier = earlier
            return
        if difference := earlier.difference(self.record):
            if earlier.complete and difference == "other settings (models)":
                kept = ", ".join(earlier.settings["models"])
                advice = f"to add models, name {kept} too, unchanged; else {advice}"
            raise OutputError(f"{self.folder} holds results from {difference}; {advice} them")
        self.record = earlier
        if not earlier.complete:
            self._resume()

    def _lock(self) -> None:
        handle = os.open(self.folder, os.O_RDONLY)
        self.callback(os.close, handle)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise OutputError(f"another run is writing to {self.folder}") from error
        except OSError:
            pass  # some network file systems lock no folders
        self._locked = True

    def _resume(self) -> None:
        paths = {name: self.folder / name for name in (*HEADERS, layout.JOURNAL)}
        if not all(path.exists() for path in paths.values()):
            return
        on_disk = {name: path.stat().st_size for name, path in paths.items()}
        sizes = {layout.JOURNAL: 0}
        with paths[layout.JOURNAL].open("rb") as journal:
            for line in journal:
                try:
                    note = json.loads(line)
                except ValueError:
                    break
                # After a power cut the journal may be ahead of the rows.
                if not line.endswith(b"\n") or any(size > on_disk[n] for n, size in note["sizes"].items()):
                    break
                self.done = note["done"]
                self.skipped += note["skipped"]
                sizes = {**note["sizes"], layout.JOURNAL: sizes[layout.JOURNAL] + len(line)}
        if self.done:
            for name, size in sizes.items():
                os.truncate(paths[name], size)
            self._open_files()
            self.position = load_position(self.folder)

    def _begin(self) -> None:
        if not self._locked:  # the folder is new, unless another run has made it meanwhile
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock()
            if (self.folder / layout.RUN).exists() and not self._overwrite:
                raise OutputError(f"another run has written to {self.folder}")
        for name in layout.OWN_FILES:
            remove(self.folder / name)
        self.record.save(self.folder)
        if self.position:
            write_whole(self.folder / layout.POSITION, self.position.to_bytes())
        self._open_files()
        for name, header in HEADERS.items():
            self._append(name, encode_rows([header]))

    def _open_files(self) -> None:
        for name in (*HEADERS, layout.JOURNAL):
            self._files[name] = self.enter_context((self.folder / name).open("ab", buffering=0))

    def _append(self, name: str, content: bytes) -> None:
        while content:  # unbuffered, so that a full disk fails here, once, and not again on closing
            content = content[self._files[name].write(content) :]
