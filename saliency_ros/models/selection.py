"""From a list of names and `<model>.<setting>` assignments to the models that a run uses."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from saliency_ros.errors import SettingError
from saliency_ros.models.base import Model
from saliency_ros.models.registry import create_model, model_class, model_names
from saliency_ros.settings import Value, parse_settings, settings_of

BASE = "base"
# Names become topics, which take no double underscore.
_NAME = re.compile(r"(?!.*__)[a-z][a-z0-9_]{0,63}")


@dataclass(frozen=True)
class ModelChoice:
    """A registered model with every one of its settings, under the name that outputs carry."""

    name: str
    base: str
    settings: Mapping[str, Value]

    def create(self) -> Model:
        """Return the model."""
        return create_model(self.base, **self.settings)

    def assignments(self) -> dict[str, Value]:
        """Return what `choose_models` needs to make this choice again."""
        renamed = {BASE: self.base} if self.base != self.name else {}
        return {f"{self.name}.{key}": value for key, value in {**renamed, **self.settings}.items()}


def choose_models(names: Sequence[str], assignments: Mapping[str, object]) -> list[ModelChoice]:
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
    choices = {name: _choose(name, by_model[name]) for name in [*names, *by_model]}
    return [choices[name] for name in names]


def check_name(name: str) -> None:
    """Refuse a name that cannot be part of a topic."""
    if not _NAME.fullmatch(name):
        raise SettingError(f"model name {name!r} must match [a-z][a-z0-9_]*, be short, and have no '__'")


def _choose(name: str, given: Mapping[str, object]) -> ModelChoice:
    base = str(given.get(BASE, name))
    factory = model_class(base)
    if base != name and name in model_names():
        raise SettingError(f"{name}.{BASE}: {name!r} is a model already; give the re-tuned one another name")
    check_name(name)
    changed = {key: value for key, value in given.items() if key != BASE}
    defaults = {key: definition.default for key, definition in settings_of(factory).items()}
    return ModelChoice(name, base, defaults | parse_settings(factory, changed, prefix=f"{name}."))
