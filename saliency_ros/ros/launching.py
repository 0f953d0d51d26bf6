"""The logic of the launch files, as plain functions that need neither `launch` nor rclpy."""

import fnmatch
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import yaml

from saliency_ros.errors import SettingError
from saliency_ros.paths import user_path
from saliency_ros.ros.invocation import SIM_TIME
from saliency_ros.ros.typos import intended_name
from saliency_ros.settings import Setting, settings_of
from saliency_ros.sources.options import InputOptions

_MODULES = {"saliency": "saliency_ros", "saliency_node": "saliency_ros.cli.saliency_node"}
INPUT_ARGUMENTS = {name: ("", setting.meaning) for name, setting in settings_of(InputOptions).items()}
_REPLAY_FLAGS = ("out", "models", "protocol", *INPUT_ARGUMENTS)
# Of two values for one parameter, ROS keeps a number over a text whatever their order. Arguments are text, so
# they reach the node under this prefix, and the node lets them override the parameter file.
FROM_LAUNCH = "from_launch."
FROM_DEFAULTS = "from_defaults."  # likewise for the shipped file, which everything else overrides
_SWITCH = Setting(False, "")
_NAMESPACE_PART = re.compile("[A-Za-z_][A-Za-z0-9_]*")


def _model_settings(arguments: Mapping[str, str]) -> dict[str, str]:
    """Return the arguments spelt <model>.<setting>. The programs check them, since they know the plug-ins."""
    return {name: text for name, text in arguments.items() if "." in name and text}


def executable(name: str, environment: Mapping[str, str] = os.environ) -> list[str]:
    """Return the command for one of our programs: colcon's, which knows its Python, or else pip's module."""
    for prefix in filter(None, environment.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if (installed := Path(prefix, "lib", "saliency_ros", name)).is_file():
            return [str(installed)]
    return [sys.executable, "-m", _MODULES[name]]


def replay_command(arguments: Mapping[str, str]) -> list[str]:
    """Return the command for the arguments of kitti_eval.launch.py."""
    options = [
        f"--{name.replace('_', '-')}={arguments[name]}" for name in _REPLAY_FLAGS if arguments.get(name)
    ]
    options += [f"--set={name}={value}" for name, value in _model_settings(arguments).items()]
    flags = ["--overwrite"] if _SWITCH.parse("overwrite", arguments.get("overwrite", "false")) else []
    given = ["--", arguments["input"]] if arguments.get("input") else []
    return [*executable("saliency"), "replay", *options, *flags, *given]


def parameter_names(defaults: Path) -> list[str]:
    """Read the node's parameters from the shipped file: `ros2`'s Python may lack what the node imports."""
    return [*(name for name in _shipped(defaults) if "." not in name or name.startswith("focus.")), SIM_TIME]


def _shipped(defaults: Path) -> dict[str, str]:
    return dict(_as_texts(yaml.safe_load(defaults.read_bytes())["/**"]["ros__parameters"], ""))


def _as_texts(values: Mapping[str, object], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        yield from (
            _as_texts(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, str(value))]
        )


def node_namespace(pushed: str, given: str) -> str:
    """Return the `namespace` argument inside that of PushRosNamespace, unless it is absolute."""
    parts = [part for part in (given if given.startswith("/") else f"{pushed}/{given}").split("/") if part]
    namespace = "/" + "/".join(parts)
    if not all(map(_NAMESPACE_PART.fullmatch, parts)):  # launch_ros would end the whole launch
        raise SettingError(f"namespace {namespace} must have only letters, _ and, after the first, digits")
    return namespace


def shared_parameters(parameters: Iterable[object], names: list[str]) -> list[object]:
    """Return what SetParameter gives to all nodes, less what ours would refuse as a typing error."""
    return [
        each
        for each in parameters
        if not isinstance(each, tuple) or intended_name(each[0], names) in (None, each[0])
    ]


def node_parameters(
    arguments: Mapping[str, str], defaults: Path, namespace: str
) -> list[str | dict[str, object]]:
    """Return the parameter file of saliency.launch.py or else the defaults, and then the arguments."""
    texts = {name: arguments[name] for name in parameter_names(defaults) if arguments.get(name)}
    texts |= _model_settings(arguments)
    overrides: dict[str, object] = {}
    if SIM_TIME in texts:  # rclpy reads this one
        overrides[SIM_TIME] = _SWITCH.parse(SIM_TIME, texts.pop(SIM_TIME))
    overrides |= {FROM_LAUNCH + name: text for name, text in texts.items()}
    if not arguments.get("params_file"):
        return [{FROM_DEFAULTS + name: text for name, text in _shipped(defaults).items() if text} | overrides]
    file = user_path(arguments["params_file"])
    _check_file(file, namespace)
    return [str(file), overrides] if overrides else [str(file)]


def _check_file(file: Path, namespace: str) -> None:
    if not file.is_file():  # launch_ros would only warn, and run with other settings
        raise SettingError(f"params_file {file} does not exist")
    try:
        sections = list(_sections(yaml.safe_load(file.read_bytes()), ""))
    except (OSError, yaml.YAMLError) as error:
        raise SettingError(f"params_file {file} cannot be read: {' '.join(str(error).split())}") from error
    node = f"{namespace.rstrip('/')}/saliency"
    if not any(fnmatch.fnmatch(node, section.replace("**/", "*")) for section in sections):
        raise SettingError(f"{file} has no ros__parameters for {node}; put them under `/**:`")


def _sections(content: object, name: str) -> Iterator[str]:
    """Yield the node names, with their wildcards, that a parameter file has parameters for."""
    for key, inner in content.items() if isinstance(content, dict) else ():
        yield from [name] if key == "ros__parameters" else _sections(inner, f"{name}/{str(key).strip('/')}")


def node_remappings(arguments: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return the remappings for the arguments of saliency.launch.py."""
    topics = {name: name for name in ("image", "detections", "instances", "camera_info", "focus_detections")}
    topics["focus_image"] = "~/focus/image"
    return [(topic, arguments[name]) for name, topic in topics.items() if arguments.get(name)]
