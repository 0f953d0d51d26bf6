"""CSV in which users' text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable

# A spreadsheet takes these for the start of a formula. The apostrophe that guards them is itself guarded.
_NEEDS_GUARD = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def guard(cell: object) -> object:
    """Return a cell as it is stored."""
    if isinstance(cell, str):
        return "'" + cell if cell.lstrip(" ").startswith(_NEEDS_GUARD) else cell
    return "" if cell != cell else cell  # NaN, a missing value


def unguard(stored: str) -> str:
    """Return the text that `guard` was given."""
    return stored.removeprefix("'")


def encode_rows(rows: Iterable[Iterable[object]]) -> bytes:
    """Return the rows as lines of a CSV file, with numbers that read back exactly."""
    text = io.StringIO()
    csv.writer(text).writerows([guard(cell) for cell in row] for row in rows)
    return text.getvalue().encode(errors="backslashreplace")
