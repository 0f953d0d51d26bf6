"""CSV in which users' text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable
from functools import lru_cache

# A spreadsheet takes these for the start of a formula. The apostrophe that guards them is itself guarded.
_NEEDS_GUARD = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


@lru_cache(maxsize=1024)
def guard(text: str) -> str:
    """Return text as it is stored."""
    return "'" + text if text.lstrip(" ").startswith(_NEEDS_GUARD) else text


def unguard(stored: str) -> str:
    """Return the text that `guard` was given."""
    return stored.removeprefix("'")


def encode_rows(rows: Iterable[Iterable[object]]) -> bytes:
    """Return the rows as lines of a CSV file, with numbers that read back exactly."""
    text = io.StringIO()
    csv.writer(text).writerows(
        # Only NaN, a missing value, differs from itself.
        [guard(cell) if isinstance(cell, str) else cell if cell == cell else "" for cell in row]
        for row in rows
    )
    return text.getvalue().encode(errors="backslashreplace")
