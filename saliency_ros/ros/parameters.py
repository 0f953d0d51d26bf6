"""Settings as described, range-checked ROS parameters."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from saliency_ros.errors import SaliencyError
from saliency_ros.live.settings import (
    FOCUS_MODEL,
    FOCUS_SETTINGS,
    FOCUS_SHRINK,
    FOCUS_SIZE,
    LISTS,
    NO_MODELS,
    READ_ONLY,
    Configuration,
    NodeSettings,
)
from saliency_ros.models.registry import model_names, model_settings
from saliency_ros.models.selection import BASE
from saliency_ros.ros.launching import FROM_DEFAULTS, FROM_LAUNCH
from saliency_ros.ros.typos import intended_name
from saliency_ros.settings import Setting, settings_of

_ROS_PARAMETERS = ("use_sim_time", "start_type_description_service", "qos_overrides.")


class Parameters:
    """Declares a node's parameters, with the values of its overrides.

    Humble has no callback after a change. So the callback before it only checks, and wakes the node's thread,
    which then reads what was stored and calls `on_change`.
    """

    def __init__(self, node: Node, on_change: Callable[[], None]) -> None:
        self._node, self._on_change = node, on_change
        self._values = self._take_overrides()
        self._declared: set[str] = set()
        self._is_declaring = False
        self.configuration = Configuration.from_parameters(self._values)
        self._declare_missing()
        self._changed = node.create_guard_condition(self._apply)
        node.add_on_set_parameters_callback(self._check)

    def _take_overrides(self) -> dict[str, object]:
        given = {}
        # The public way to list them declares them all, and fails on an untyped one such as `models: []`.
        parameters = self._node._parameter_overrides
        for name in sorted(
            parameters, key=lambda name: name.startswith(FROM_LAUNCH) - name.startswith(FROM_DEFAULTS)
        ):
            if not name.startswith(_ROS_PARAMETERS):
                given[name.removeprefix(FROM_LAUNCH).removeprefix(FROM_DEFAULTS)] = parameters[name].value
        own = [*LISTS, *settings_of(NodeSettings), *FOCUS_SETTINGS]
        values = {}
        for name, value in given.items():
            model = name.partition(".")[0]
            is_model = "." in name and (f"{model}.{BASE}" in given or model in model_names())
            # A typo is kept so that the check refuses it. Other names may come from a file that nodes share.
            if is_model or intended_name(name, own) or FROM_LAUNCH + name in parameters:
                values[name] = value
            else:
                self._node.get_logger().warning(f"ignoring the unknown parameter {name}")
        return values

    def _declare_missing(self) -> None:
        self._is_declaring = True
        try:
            for name, value, descriptor in _describe(self.configuration):
                if name not in self._declared:
                    self._node.declare_parameter(name, value, descriptor, ignore_override=True)
                    self._declared.add(name)
        finally:
            self._is_declaring = False

    def _stored(self) -> dict[str, object]:
        return self._values | {name: self._node.get_parameter(name).value for name in self._declared}

    def _check(self, changes: list[Parameter]) -> SetParametersResult:
        proposed = {change.name: change.value for change in changes if change.name in self._declared}
        if proposed and not self._is_declaring:
            try:
                Configuration.from_parameters(self._stored() | proposed)
            except Exception as error:  # noqa: BLE001 (a plug-in may raise anything as it loads)
                return SetParametersResult(successful=False, reason=str(error))
            self._changed.trigger()
        return SetParametersResult(successful=True)

    def _apply(self) -> None:
        try:
            self.configuration = Configuration.from_parameters(self._stored())
        except SaliencyError as error:  # the mask's file went away since the check
            self._node.get_logger().error(f"keeping the earlier parameters: {error}")
            return
        self._declare_missing()
        self._on_change()


def _describe(configuration: Configuration) -> Iterator[tuple[str, Any, ParameterDescriptor]]:
    lists = {
        "models": [choice.name for choice in configuration.models] or [NO_MODELS],
        "thresholds": list(configuration.thresholds),
    }
    for name, (_, meaning) in LISTS.items():
        yield name, lists[name], ParameterDescriptor(description=meaning)
    for name, value in asdict(configuration.settings).items():
        yield name, value, _descriptor(settings_of(NodeSettings)[name], read_only=name in READ_ONLY)
    height, width = configuration.focus_shape
    size = ParameterDescriptor(description=FOCUS_SETTINGS[FOCUS_SIZE].meaning, dynamic_typing=True)
    yield FOCUS_SIZE, f"{width}x{height}", size
    yield FOCUS_MODEL, configuration.prior.name, _descriptor(FOCUS_SETTINGS[FOCUS_MODEL], read_only=False)
    yield (
        FOCUS_SHRINK,
        configuration.shrink_overview,
        _descriptor(FOCUS_SETTINGS[FOCUS_SHRINK], read_only=False),
    )
    for choice in (
        part for chosen in (*configuration.models, configuration.prior) for part in chosen.with_parts()
    ):
        if choice.base != choice.name:  # declared, so that `ros2 param dump` can start the node again
            about = ParameterDescriptor(description="The model that this one re-tunes.", read_only=True)
            yield f"{choice.name}.{BASE}", choice.base, about
        for name, setting in model_settings(choice.base).items():
            value = choice.settings.get(name, setting.default)
            yield f"{choice.name}.{name}", value, _descriptor(setting, read_only=False)


def _descriptor(setting: Setting, *, read_only: bool) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        description=setting.meaning, additional_constraints=setting.accepts, read_only=read_only
    )
    if setting.limits:
        low, high = setting.limits
        if isinstance(setting.default, int):
            descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high), step=1)]
        else:
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=float(low), to_value=float(high))
            ]
    return descriptor
