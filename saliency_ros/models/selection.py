"""From a list of names and `<model>.<setting>` assignments to the models that a run uses."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from saliency_ros.errors import ModelError, SettingError
from saliency_ros.models.base import Model
from saliency_ros.models.mix import parse_weights
from saliency_ros.models.registry import MIX, build_model, model_class, model_names, with_common_settings
from saliency_ros.paths import user_path
from saliency_ros.settings import Value, parse_values, settings_of

BASE = "base"
# Names become topics, which take no double underscore.
_NAME = re.compile(r"(?!.*__)[a-z][a-z0-9_]{0,63}")


class GivenModel(NamedTuple):
    """A callable that stands beside the registered models, for one run. `identity` tells it from others."""

    model: Callable[..., Any]
    kind: str
    identity: Mapping[str, Value] | None = None


@dataclass(frozen=True)
class ModelChoice:
    """A registered model under the name that outputs carry.

    `settings` has all that decides the maps: the model's own, the common ones that are not at their
    defaults, and for a mix those of its parts, spelt `<part>.<setting>`.
    """

    name: str
    base: str
    settings: Mapping[str, Value]
    parts: tuple["ModelChoice", ...] = ()
    files_digest: str = ""  # of the weights that the settings name, which may be fitted again under one name
    given: GivenModel | None = None

    def create(self) -> Model:
        """Return the model."""
        if _digest_files(self.settings) != self.files_digest:
            raise ModelError(f"the weights of {self.name} have changed since they were chosen")
        parts = {part.name: part for part in self.parts}
        settings = {key: value for key, value in self.settings.items() if "." not in key}
        return build_model(
            self.base, settings, lambda name: parts[name].create(), self.given and self.given.model
        )

    def with_parts(self) -> Iterator["ModelChoice"]:
        """Yield this choice and all that it mixes."""
        yield self
        for part in self.parts:
            yield from part.with_parts()

    @property
    def files(self) -> list[Path]:
        """The weights that the settings name."""
        return list(_files(self.settings).values())

    def assignments(self) -> dict[str, Value]:
        """Return what `choose_models` needs to make this choice again."""
        renamed = {BASE: self.base} if self.base != self.name else {}
        return {
            key if "." in key else f"{self.name}.{key}": value
            for key, value in {**renamed, **self.settings}.items()
        }


def choose_models(
    names: Sequence[str], assignments: Mapping[str, object], given: Mapping[str, GivenModel] | None = None
) -> list[ModelChoice]:
    """Check the names and all assignments. `<name>.base` gives a re-tuned model a name of its own."""
    by_model: dict[str, dict[str, object]] = defaultdict(dict)
    for key, value in assignments.items():
        name, dot, setting = key.partition(".")
        if not dot:
            raise SettingError(f"setting {key!r} must be spelt <model>.<setting>, such as sr.size_px")
        by_model[name][setting] = value
    if not names:
        raise SettingError(f"no model is chosen; valid models: {', '.join(model_names())}")
    for name in names:
        if names.count(name) > 1:
            raise SettingError(f"model {name!r} is chosen twice")
    choices = {name: _choose(name, by_model, given or {}) for name in [*names, *by_model]}
    return [choices[name] for name in names]


def check_name(name: str) -> None:
    """Refuse a name that cannot be part of a topic."""
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise SettingError(f"model name {name!r} must match [a-z][a-z0-9_]*, be short, and have no '__'")


def _choose(
    name: str,
    by_model: Mapping[str, Mapping[str, object]],
    given: Mapping[str, GivenModel],
    within: Sequence[str] = (),
) -> ModelChoice:
    if name in within:
        raise SettingError(f"a mix cannot contain itself: {' > '.join([*within, name])}")
    assigned = by_model.get(name, {})
    base = str(assigned.get(BASE, name))
    # Beside a given model that bears a registered one's name, `base` still means the registered one.
    own_model = given.get(base) if base == name or base not in model_names() else None
    own = {} if own_model else settings_of(model_class(base))
    known = with_common_settings(own)
    if base != name and name in (*model_names(), *given):
        raise SettingError(f"{name}.{BASE}: {name!r} is a model already; give the re-tuned one another name")
    check_name(name)
    values = parse_values(
        known, {key: value for key, value in assigned.items() if key != BASE}, prefix=f"{name}."
    )
    settings = {
        key: values.get(key, definition.default)
        for key, definition in known.items()
        if key in own or values.get(key, definition.default) != definition.default
    }
    part_names = parse_weights(settings["of"], f"{name}.of") if base == MIX and not own_model else {}
    parts = tuple(_choose(part, by_model, given, [*within, name]) for part in part_names)
    for part in parts:
        settings |= part.assignments()
    settings |= {key: str(path.resolve()) for key, path in _files(settings).items()}
    choice = ModelChoice(name, base, settings, parts, _digest_files(settings), own_model)
    if choice.files_digest:
        choice.create()  # so that damaged weights are refused like any other bad value
    return choice


def _files(settings: Mapping[str, Value]) -> dict[str, Path]:
    """Return the files of the settings whose names end in `weights`."""
    named = {
        key: user_path(value)
        for key, value in settings.items()
        if key.endswith("weights") and isinstance(value, str)
    }
    return {key: path for key, path in named.items() if path.name}


def _digest_files(settings: Mapping[str, Value]) -> str:
    return " ".join(f"{zlib.crc32(_content(path)):08x}" for path in _files(settings).values())


def _content(path: Path) -> bytes:
    """A file that cannot be read counts as empty, and is left for its model to refuse."""
    with suppress(OSError):
        if path.is_file():
            return path.read_bytes()
    return b""
