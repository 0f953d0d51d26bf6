"""Models by name: the built-in ones, and those that other packages add by entry point."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING, Any

from saliency_ros.errors import ModelError, SettingError
from saliency_ros.models.composition.common import CommonSettings
from saliency_ros.settings import Setting, parse_values, settings_of

if TYPE_CHECKING:
    from saliency_ros.models.base import Model

ENTRY_POINT_GROUP = "saliency_ros.models"
DEFAULT_MODELS = ("itti_koch", "gbvs", "sr", "bms")
MIX = "mix"

# Imported on first use, because Numba takes longer to load than most commands take to fail.
_BUILT_IN = {
    "itti_koch": "IttiKoch",
    "gbvs": "Gbvs",
    "sr": "SpectralResidual",
    "bms": "BooleanMap",
    "aim": "Aim",
    "gaffe": "Gaffe",
    "aws": "Aws",
    "cas": "ContextAware",
    "mss": "MultiScaleSymmetry",
    "vocus": "Vocus",
    "itti_koch_gbvs": "IttiKochGbvs",
    "motion": "Motion",
    MIX: "Mix",
    "gaussian": "Gaussian",
    "random": "Random",
    "position": "Position",
    "road": "Road",
}


@cache
def _entry_points() -> dict[str, EntryPoint]:
    found = {
        name: EntryPoint(name, f"saliency_ros.models.{name}:{attribute}", ENTRY_POINT_GROUP)
        for name, attribute in _BUILT_IN.items()
    }
    for plugin in entry_points(group=ENTRY_POINT_GROUP):
        found.setdefault(plugin.name, plugin)
    return found


def model_names() -> list[str]:
    """Return the names that `create_model` takes."""
    return list(_entry_points())


def split_names(text: str) -> list[str]:
    """Return the names in `a,b`, also when typed as `a, b` or as the list `['a', 'b']`."""
    return re.findall(r"""[^\s,\[\]'"]+""", text)


def model_class(name: str) -> Any:
    """Return the class of the named model, which also declares its settings."""
    if name not in _entry_points():
        raise SettingError(f"unknown model {name!r}; valid models: {', '.join(model_names())}")
    try:
        return _entry_points()[name].load()
    except (ImportError, AttributeError) as error:
        raise ModelError(f"model {name!r} does not load: {error}") from error


def create_model(name: str, **settings: object) -> Model:
    """Return the named model, to be called as `model(rgb)`.

    Raises:
        SettingError: The model or a setting is unknown, or a value is out of range.
    """
    return build_model(name, settings, create_model)


def model_settings(name: str) -> dict[str, Setting]:
    """Return the named model's own settings, then the common ones whose names it leaves free."""
    own = settings_of(model_class(name))
    return own | {key: common for key, common in settings_of(CommonSettings).items() if key not in own}


def build_model(name: str, settings: Mapping[str, object], create_part: Callable[[str], Model]) -> Model:
    """Do as `create_model` does, with a say in what the names in a mix mean."""
    from saliency_ros.models.composition.compose import compose
    from saliency_ros.models.plugin import Plugin

    factory = model_class(name)
    values = parse_values(model_settings(name), settings, prefix=f"{name}.")
    own = {key: values.pop(key) for key in settings_of(factory) if key in values}
    model: Model = factory(**own, create_part=create_part) if name == MIX else factory(**own)
    return compose(
        model if name in _BUILT_IN else Plugin(name, model), CommonSettings(**values), create_model
    )
