"""Models by name: the built-in ones, and those that other packages add by entry point."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING, Any

from saliency_ros.errors import ModelError, SettingError, one_line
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
    """Return the names that `create_model` takes, other packages' models included.

    Example:
        >>> saliency_ros.model_names()[:4]
        ['itti_koch', 'gbvs', 'sr', 'bms']
    """
    return list(_entry_points())


def split_names(text: str) -> list[str]:
    """Return the names in `a,b`, also when typed as `a, b` or as the list `['a', 'b']`."""
    return re.findall(r"""[^\s,\[\]'"]+""", text)


def model_class(name: str) -> Any:
    """Return the named model's class, which also declares its settings, or a plug-in's function."""
    if name not in _entry_points():
        raise SettingError(f"unknown model {name!r}; valid models: {', '.join(model_names())}")
    try:
        return _entry_points()[name].load()
    except Exception as error:  # whatever another package's module raises
        raise ModelError(f"model {name!r} does not load: {one_line(error)}") from error


def create_model(name: str, **settings: object) -> Model:
    """Return a model, to be called as `model(rgb, stamp_ns=None, camera=None)`.

    Args:
        name: One of `model_names()`.
        **settings: The model's settings, as `saliency models` lists them.

    Returns:
        A callable that takes an RGB uint8 picture, H x W x 3, and returns a new float32 map, H x W, from 0
        to 1. Its `reset()` clears what a temporal model remembers.

    Raises:
        SaliencyError: The model or a setting is unknown, or a value is out of range.

    Example:
        >>> rgb = np.full((375, 1242, 3), 90, np.uint8)
        >>> rgb[150:190, 800:840] = 200, 30, 30
        >>> saliency = saliency_ros.create_model("gbvs", grid_size=24)(rgb)
        >>> bool(saliency[170, 820] > 0.5 > saliency[170, 200])
        True
    """
    return build_model(name, settings, create_model)


def model_settings(name: str) -> dict[str, Setting]:
    """Return all settings of the named model."""
    return with_common_settings(settings_of(model_class(name)))


def with_common_settings(own: dict[str, Setting]) -> dict[str, Setting]:
    """Return a model's own settings, then the common ones whose names it leaves free."""
    return own | {key: common for key, common in settings_of(CommonSettings).items() if key not in own}


def build_model(
    name: str,
    settings: Mapping[str, object],
    create_part: Callable[[str], Model],
    given: Callable[..., Any] | None = None,
) -> Model:
    """Do as `create_model` does. `create_part` makes a mix's parts, and `given` is a model made elsewhere."""
    from saliency_ros.models.composition.compose import compose
    from saliency_ros.models.plugin import Plugin, load_plugin

    factory = None if given is not None else model_class(name)
    values = parse_values(with_common_settings(settings_of(factory)), settings, prefix=f"{name}.")
    own = {key: values.pop(key) for key in settings_of(factory) if key in values}
    model: Model
    if factory is None:
        model = Plugin(name, given)
    elif name in _BUILT_IN:
        model = factory(**own, create_part=create_part) if name == MIX else factory(**own)
    else:
        model = load_plugin(name, factory, own)
    return compose(model, CommonSettings(**values), create_model)
