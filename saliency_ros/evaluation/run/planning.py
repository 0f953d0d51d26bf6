"""From what a user asks for to a study, with every mistake found before any work is done."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from saliency_ros.errors import SettingError
from saliency_ros.evaluation.metrics.protocols import PROTOCOLS, TEXT
from saliency_ros.evaluation.run.saved_maps import SavedMaps, files_in
from saliency_ros.evaluation.run.study import Study, check_pair
from saliency_ros.models.densities import PLAIN
from saliency_ros.models.plugin import Plugin
from saliency_ros.models.registry import split_names
from saliency_ros.models.selection import BASE, GivenModel, ModelChoice, check_name, choose_models
from saliency_ros.paths import user_path
from saliency_ros.settings import Setting
from saliency_ros.sources.base import Source
from saliency_ros.sources.options import input_options
from saliency_ros.sources.recognise import open_source

Models: TypeAlias = str | Sequence[str] | Mapping[str, str | Callable[..., Any]]

_PROTOCOL = Setting(TEXT.name, "", choices=tuple(PROTOCOLS))


def plan_study(
    command: str,
    path: str | os.PathLike[str] | None,
    models: Models,
    *,
    options: Mapping[str, object],
    settings: Mapping[str, object] | None = None,
    maps: Mapping[str, str | os.PathLike[str]] | None = None,
    protocol: str = TEXT.name,
    pair: Sequence[str] = (),
) -> tuple[Study, Source]:
    """Check the settings and open the input. The arguments are those of `saliency_ros.evaluate`."""
    named, maps = _by_name(models), maps or {}
    callables = {name: model for name, model in named.items() if not isinstance(model, str)}
    renamed = {
        f"{name}.{BASE}": base for name, base in named.items() if isinstance(base, str) and base != name
    }
    if twice := [name for name in maps if named.get(name, name) != name]:
        raise SettingError(f"{twice[0]} names both a model and a folder of maps")
    names, assignments = (
        [*(name for name in named if name not in maps), *maps],
        {**renamed, **(settings or {})},
    )
    pair, rules = split_names(pair) if isinstance(pair, str) else pair, _PROTOCOL.parse("protocol", protocol)
    check_pair(pair, names)
    reading = input_options(options)

    given = {name: GivenModel(model, "Python") for name, model in callables.items()}
    # Opening an input can take long, so the settings are first checked with stand-ins for the saved maps.
    _check_effect(
        choose_models(names, assignments, given | dict.fromkeys(maps, GivenModel(id, ""))), assignments
    )
    map_files = (file for folder in maps.values() for file in files_in(user_path(folder)))
    source = open_source(None if path is None else os.fspath(path), reading, also_read=map_files)
    saved = [SavedMaps.open(name, user_path(folder), source.info) for name, folder in maps.items()]
    given |= {one.name: GivenModel(one, "saved maps", one.identity) for one in saved}
    choices = choose_models(names, assignments, given)

    if path is None and source.info.synthetic:
        source.info.notes.append("For real data, name an input or run `saliency download kitti`.")
    source.info.notes.extend(
        f"The maps of {one.name} are {one.kind}: each is scaled to a peak of 1."
        for one in saved
        if one.kind != PLAIN
    )
    source.info.notes.extend(
        f"{choice.name} looks at earlier frames, but these count as stills; --fps makes them a video."
        for choice in choices
        if not source.info.consecutive
        and (model := choice.create()).history_frames
        and not isinstance(model, Plugin)
    )
    return Study(command, reading, choices, saved, PROTOCOLS[str(rules)], pair), source


def _by_name(models: Models) -> dict[str, str | Callable[..., Any]]:
    if isinstance(models, Mapping):
        for name, model in models.items():
            check_name(name)
            if not isinstance(model, str) and not callable(model):
                raise SettingError(f"{name} must be a model's name, a model or a function, not {model!r:.60}")
        return dict(models)
    names: list[Any] = (
        split_names(models) if isinstance(models, str) else [models] if callable(models) else list(models)
    )
    for name in names:
        if not isinstance(name, str):
            raise SettingError('give a model or a function a name, as in models={"mine": function}')
        if names.count(name) > 1:
            raise SettingError(f"model {name!r} is chosen twice")
    return {name: name for name in names}


def _check_effect(choices: Sequence[ModelChoice], assignments: Mapping[str, object]) -> None:
    parts = {part.name: part for choice in choices for part in choice.with_parts()}
    for key in assignments:
        if key.partition(".")[0] not in parts:
            chosen = ", ".join(choice.name for choice in choices)
            raise SettingError(f"the setting {key} would have no effect; the chosen models: {chosen}")
    for part in parts.values():
        if "prior" not in part.settings and (
            idle := [key for key in part.settings if key.startswith("prior_")]
        ):
            raise SettingError(f"the setting {part.name}.{idle[0]} has no effect without {part.name}.prior")
