"""Settings, defined once: flags, ROS parameters and the tables in the docs all come from these."""

import dataclasses
import math
import numbers
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any, TypeAlias, TypeVar, cast

from saliency_ros.errors import SettingError

Value: TypeAlias = bool | int | float | str

_Default = TypeVar("_Default", bool, int, float, str)
_TRUTH = {"true": True, "false": False}


@dataclasses.dataclass(frozen=True)
class Setting:
    """What one setting means and which values it takes. Its type is that of its default."""

    default: Value
    meaning: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()

    @property
    def accepts(self) -> str:
        """The valid values, in words."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        kind = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
        span = f" from {self.limits[0]:g} to {self.limits[1]:g}" if self.limits else ""
        return kind[type(self.default)] + span

    def parse(self, name: str, given: object) -> Value:
        """Return `given`, a value or its text, in this setting's type."""
        value = self._convert(given)
        if (
            value is None
            or (self.choices and value not in self.choices)
            or (self.limits and not self.limits[0] <= float(value) <= self.limits[1])
        ):
            raise SettingError(f"{name} must be {self.accepts}, not {given!r}")
        return value

    def _convert(self, given: object) -> Value | None:
        if isinstance(self.default, bool):
            return _TRUTH.get(str(given).lower())
        if isinstance(self.default, str):
            return str(given) if isinstance(given, str | PurePath) else None
        if isinstance(given, bool) or not isinstance(given, str | numbers.Real):
            return None
        try:
            number = float(given)
        except (ValueError, OverflowError):
            return None
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return number if math.isfinite(number) else None


def setting(
    default: _Default,
    meaning: str,
    *,
    limits: tuple[float, float] | None = None,
    choices: Iterable[str] = (),
) -> _Default:
    """Declare a field of a dataclass as a setting."""
    return cast("_Default", declared(Setting(default, meaning, limits, tuple(choices))))


def declared(definition: Setting) -> Any:
    """Declare a field of a dataclass as a setting that is also used elsewhere."""
    return dataclasses.field(default=definition.default, metadata={"setting": definition})


# Those that the node shares with the commands or with the API.
BIT_DEPTH = Setting(
    0, "Bits that the sensor fills in 16-bit images; 0 tells from the frames.", limits=(0, 16)
)
COLOUR_ORDER = Setting(
    "unknown", "That of images whose encoding, such as 8UC3, does not say.", choices=("unknown", "bgr", "rgb")
)
STAMP_TOLERANCE = Setting(0.0, "How far the stamp of objects may lie from their image's.", limits=(0, 1000))
REGION_BUDGET = Setting(0.1, "Share of the frame that the regions may cover.", limits=(0.001, 1))
MAX_REGIONS = Setting(16, "Most regions in a frame.", limits=(1, 1000))


def settings_of(owner: Any) -> dict[str, Setting]:
    """Return the settings that a dataclass, or an instance of one, declares."""
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    return {field.name: field.metadata["setting"] for field in fields if "setting" in field.metadata}


def parse_settings(owner: Any, given: Mapping[str, object], *, prefix: str = "") -> dict[str, Any]:
    """Check names and values against what `owner` declares; errors spell each name as `prefix` + name."""
    return parse_values(settings_of(owner), given, prefix=prefix)


def parse_values(known: Mapping[str, Setting], given: Mapping[str, object], *, prefix: str) -> dict[str, Any]:
    """Do as `parse_settings` does, for settings that no one class declares."""
    for name in given:
        if name not in known:
            choices = ", ".join(prefix + other for other in known) or "none"
            raise SettingError(f"unknown setting {prefix + name!r}; valid settings: {choices}")
    return {name: known[name].parse(prefix + name, value) for name, value in given.items()}
