"""Tells a mistyped name from one that is meant for another node or launch file."""

import difflib
from collections.abc import Collection

_MIN_SIMILARITY = 0.82  # `modles` is a typo for `models`, but `mode` is a name of its own


def intended_name(name: str, known: Collection[str]) -> str | None:
    """Return the known name that `name` is, or is a typo for."""
    similar = difflib.get_close_matches(name, known, 1, _MIN_SIMILARITY)
    # In a short name, two swapped letters already fall below that similarity.
    return next(iter(similar or [other for other in known if sorted(other) == sorted(name)]), None)
