"""What a command says while it works, and when it is done."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from saliency_ros.evaluation.run import progress
from saliency_ros.evaluation.store import layout
from saliency_ros.sources.base import Source

if TYPE_CHECKING:
    from saliency_ros.api.results import Results


class _Terminal(progress.Progress):
    def note(self, text: str) -> None:
        print(text, flush=True)

    @contextmanager
    def counting(self, name: str, total: int, done: int = 0) -> Iterator[Callable[[int], object]]:
        with progress_bar(name, total, done=done) as bar:
            yield bar.update


TERMINAL = _Terminal()


def announce(source: Source) -> None:
    """Say what is being read."""
    progress.announce(source.info, TERMINAL)


def print_outcome(results: "Results") -> None:
    """Give the headline figure, and name the report."""
    from saliency_ros.evaluation.statistics.object_tables import HEADLINE_BUDGET

    for note in results.summary.notes:
        print(note)
    found = results.found[results.found["budget"] == HEADLINE_BUDGET].sort_values("found", ascending=False)
    if len(found):
        shares = (f"{r.model}{' (baseline)' * r.baseline} {100 * r.found:.0f} %" for r in found.itertuples())
        kind = "Synthetic objects" if results.run.record.input.synthetic else "Objects"
        print(f"{kind} found in {100 * HEADLINE_BUDGET:.0f} % of the pixels: {', '.join(shares)}")
    print(f"Report: {(results.run.folder / layout.REPORT).resolve()}")


@contextmanager
def progress_bar(description: str, total: int | None, *, done: int = 0, unit: str = "frame") -> Iterator[Any]:
    """Yield a bar. In a log, as under `ros2 launch`, it is a whole line every few seconds."""
    options = {"desc": description, "total": total, "initial": done, "unit": unit, "unit_scale": unit == "B"}
    if sys.stderr.isatty():
        with tqdm(**options) as bar, logging_redirect_tqdm():
            yield bar
    else:
        with tqdm(**options, file=_Lines(), mininterval=3, ascii=True) as bar:
            yield bar


class _Lines:
    def write(self, text: str) -> None:
        if text.strip():
            print(text.strip(), file=sys.stderr, flush=True)
