"""Text files of labels, classes and times."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from saliency_ros.errors import FrameError, naming

_Parsed = TypeVar("_Parsed")


def read_text(path: Path) -> str:
    """Return a UTF-8 file, with or without a byte-order mark."""
    with naming(path):
        try:
            return path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise FrameError("the text is not UTF-8; save it as UTF-8") from error


def parse_lines(path: Path, parse: Callable[[list[str]], _Parsed]) -> Iterator[_Parsed]:
    """Parse the words of each line that is not blank. An error names its line."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if words := line.split():
            try:
                yield parse(words)
            except FrameError as error:
                raise FrameError(f"{path}, line {number}: {error}") from error


def numbers(words: Sequence[str]) -> list[float]:
    """Return words as finite numbers."""
    return [_number(word) for word in words]


def whole_number(word: str) -> int:
    """Return a word such as `3` or `3.0` as a number."""
    if not (value := _number(word)).is_integer():
        raise FrameError(f"{word!r} is not a whole number")
    return int(value)


def _number(word: str) -> float:
    try:
        if math.isfinite(value := float(word)):
            return value
    except ValueError:
        pass
    raise FrameError(f"{word[:40]!r} is not a number")
