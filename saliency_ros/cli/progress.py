"""What a command says while it works."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

from saliency_ros.sources.base import Source


def announce(source: Source) -> None:
    """Say what is being read."""
    print(f"Input: {source.info}", *source.info.notes, sep="\n", flush=True)
    if source.info.partial:
        logging.getLogger(__name__).warning(
            "part of the input is cut off, damaged or left out: the result is partial"
        )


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
