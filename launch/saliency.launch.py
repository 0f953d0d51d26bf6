"""Serves a live camera."""

from functools import partial
from pathlib import Path

from launch.actions import DeclareLaunchArgument, ExecuteProcess, GroupAction, OpaqueFunction, TimerAction
from launch.logging import get_logger
from launch_ros.actions import Node

from launch import LaunchDescription
from saliency_ros.ros.invocation import Invocation
from saliency_ros.ros.launching import (
    executable,
    node_namespace,
    node_parameters,
    node_remappings,
    parameter_names,
    shared_parameters,
)
from saliency_ros.ros.respawning import Respawning

PROGRAM = "saliency_node"
DEFAULTS = Path(__file__).parent.parent / "config" / "saliency.yaml"
PARAMETERS = parameter_names(DEFAULTS)
ARGUMENTS = {
    "image": ("", "The camera's topic. Default: image."),
    "detections": ("", "The detector's topic. Default: detections."),
    "instances": ("", "The topic of label images. Default: instances."),
    "camera_info": ("", "The calibration's topic. Default: beside the image."),
    "focus_image": ("", "The topic that a detector reads. Default: saliency/focus/image."),
    "focus_detections": ("", "The topic of its answers. Default: focus_detections."),
    "params_file": ("", "The parameters. Default: config/saliency.yaml, which everything else overrides."),
    "namespace": ("", "One for each camera."),
    **dict.fromkeys(PARAMETERS, ("", "The node's parameter. Default: as in params_file.")),
    "models": ("", "Names with commas between them, or none. Default: as in params_file."),
    "focus.size": ("", "The detector's input, such as 640x384. Default: as in params_file."),
}


def respawn(invocation, respawning, event, context):
    with invocation.containing_failure():
        if not context.is_shutdown and (delay_s := respawning.delay_s(event.returncode)):
            invocation.log.warning(f"starting {PROGRAM} again in {delay_s:g} s")
            # The include's scope is gone by now, but the command holds its namespace, parameters and prefix.
            again = ExecuteProcess(
                cmd=event.cmd,
                env=event.env,
                prefix="",
                name=PROGRAM,
                output="screen",
                on_exit=partial(respawn, invocation, respawning),
            )
            return [TimerAction(period=delay_s, actions=[again])]
    return []


def start(context):
    invocation = Invocation.of(__file__, context, get_logger("saliency.launch.py"))
    with invocation.containing_failure():
        given, scope = invocation.arguments(ARGUMENTS), context.launch_configurations
        scope["global_params"] = shared_parameters(scope.get("global_params", []), PARAMETERS)
        namespace = node_namespace(scope.get("ros_namespace", ""), given["namespace"])
        program, *arguments = executable(PROGRAM)
        node = Node(
            executable=program,
            arguments=arguments,
            exec_name=PROGRAM,
            namespace=namespace,
            parameters=node_parameters(given, DEFAULTS, namespace),
            remappings=node_remappings(given),
            output="screen",
            on_exit=partial(respawn, invocation, Respawning(is_included=invocation.is_included)),
        )
        return [node]
    return []


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in ARGUMENTS.items()
    ]
    # The group keeps our defaults from a file that includes this one.
    return LaunchDescription([GroupAction([*arguments, OpaqueFunction(function=start)])])
