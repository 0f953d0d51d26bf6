"""The logic of the launch files, as plain functions that need neither `launch` nor rclpy."""

import difflib
import fnmatch
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from saliency_ros.errors import NodeError, SettingError
from saliency_ros.models.registry import model_names, split_names
from saliency_ros.models.selection import BASE
from saliency_ros.paths import user_path
from saliency_ros.settings import Setting, settings_of
from saliency_ros.sources.options import InputOptions

_MODULES = {"saliency": "saliency_ros", "saliency_node": "saliency_ros.cli.saliency_node"}
INPUT_ARGUMENTS = {name: ("", setting.meaning) for name, setting in settings_of(InputOptions).items()}
_REPLAY_FLAGS = ("out", "models", "protocol", *INPUT_ARGUMENTS)
# Of two values for one parameter, ROS keeps a number over a text whatever their order. Arguments are text, so
# they reach the node under names of their own.
FROM_LAUNCH = "from_launch."
_SWITCH = Setting(False, "")
_SIM_TIME = "use_sim_time"


def refuse_misspelt(arguments: Iterable[str], known: Sequence[str]) -> None:
    """`ros2 launch` takes any argument. Those unlike ours may be meant for a file that includes this one."""
    for name in arguments:
        if name not in known and (meant := difflib.get_close_matches(name, known, 1, cutoff=0.8)):
            raise SettingError(f"unknown argument {name}; did you mean {meant[0]}?")


def _model_settings(arguments: Mapping[str, str]) -> dict[str, str]:
    """Return the arguments spelt <model>.<setting>, with near misses, which the programs then name."""
    dotted = {name: name.partition(".") for name in arguments if "." in name}
    known = [*model_names(), *(model for model, _, setting in dotted.values() if setting == BASE)]
    known += split_names(arguments.get("models", ""))
    return {
        name: arguments[name]
        for name, (model, _, _) in dotted.items()
        if difflib.get_close_matches(model, known, cutoff=0.75)
    }


def executable(name: str, environment: Mapping[str, str] = os.environ) -> list[str]:
    """Return the command for one of our programs: colcon's, which knows its Python, or else pip's module."""
    for prefix in filter(None, environment.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if (installed := Path(prefix, "lib", "saliency_ros", name)).is_file():
            return [str(installed)]
    return [sys.executable, "-m", _MODULES[name]]


def replay_command(arguments: Mapping[str, str]) -> list[str]:
    """Return the command for the arguments of kitti_eval.launch.py."""
    refuse_misspelt(arguments, ["input", "overwrite", *_REPLAY_FLAGS])
    options = [
        f"--{name.replace('_', '-')}={arguments[name]}" for name in _REPLAY_FLAGS if arguments.get(name)
    ]
    options += [f"--set={name}={value}" for name, value in _model_settings(arguments).items()]
    flags = ["--overwrite"] if _SWITCH.parse("overwrite", arguments.get("overwrite", "false")) else []
    given = ["--", arguments["input"]] if arguments.get("input") else []
    return [*executable("saliency"), "replay", *options, *flags, *given]


def parameter_names(defaults: Path) -> list[str]:
    """Read the node's parameters from the shipped file: `ros2`'s Python may lack what the node imports."""
    names = yaml.safe_load(defaults.read_bytes())["/**"]["ros__parameters"]
    return [*(name for name in names if "." not in name), _SIM_TIME]


def node_parameters(arguments: Mapping[str, str], names: Iterable[str]) -> list[str | dict[str, object]]:
    """Return the parameter file of saliency.launch.py, and after it the arguments that override it."""
    file = user_path(arguments["params_file"])
    if not file.is_file():  # launch_ros would only warn, and run with other settings
        raise SettingError(f"params_file {file} does not exist")
    node = "/".join(["", *filter(None, arguments.get("namespace", "").split("/")), "saliency"])
    sections = list(_sections(yaml.safe_load(file.read_bytes()), ""))
    if not any(fnmatch.fnmatch(node, section.replace("**/", "*")) for section in sections):
        raise SettingError(f"{file} has no ros__parameters for {node}; put them under `/**:`")
    texts = {name: arguments[name] for name in names if arguments.get(name)} | _model_settings(arguments)
    overrides: dict[str, object] = {}
    if _SIM_TIME in texts:  # rclpy reads this one
        overrides[_SIM_TIME] = _SWITCH.parse(_SIM_TIME, texts.pop(_SIM_TIME))
    overrides |= {FROM_LAUNCH + name: text for name, text in texts.items()}
    return [str(file), overrides] if overrides else [str(file)]


def _sections(content: object, name: str) -> Iterator[str]:
    """Yield the node names, with their wildcards, that a parameter file has parameters for."""
    for key, inner in content.items() if isinstance(content, dict) else ():
        yield from [name] if key == "ros__parameters" else _sections(inner, f"{name}/{str(key).strip('/')}")


def node_remappings(arguments: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return the remappings for the arguments of saliency.launch.py."""
    topics = ("image", "detections", "instances", "camera_info")
    return [(topic, arguments[topic]) for topic in topics if arguments.get(topic)]


def pass_on_failure(program: str, status: int, *, is_shutting_down: bool) -> None:
    """Raise if a program failed, which is the only way to make `ros2 launch` exit with a failure."""
    if status != 0 and not is_shutting_down:
        raise NodeError(f"{program} ended with status {status}")
