"""The settings of `focus`, as users write them. This imports nothing heavy."""

import re
from typing import Any

from saliency_ros.errors import SettingError
from saliency_ros.settings import Setting

DEFAULT_PRIOR = "road"
SHRINK_OVERVIEW = Setting(
    True, "Let the overview shrink for more tiles; false finds fewer small objects, and more of the nearest."
)
_SIDE = Setting(416, "", limits=(32, 8192))


def parse_size(name: str, given: Any) -> tuple[int, int]:
    """Return the height and width in `640x384`, in a pair of width and height, or in one side."""
    if isinstance(given, str):
        sides: list[Any] = re.split(r"\s*[x×,]\s*|\s+", given.lower().strip("[]() "))
    else:
        sides = list(given) if hasattr(given, "__iter__") else [given]
    if len(sides) not in (1, 2):
        raise SettingError(f"{name} must be a width and a height, such as 640x384, not {given!r}")
    height, width = (int(_SIDE.parse(f"each side of {name}", side)) for side in (sides[-1], sides[0]))
    return height, width
