"""Serves a live camera."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, OpaqueFunction, SetEnvironmentVariable
from launch_ros.actions import Node

from launch import LaunchDescription
from saliency_ros.ros.launching import (
    executable,
    node_parameters,
    node_remappings,
    parameter_names,
    pass_on_failure,
    refuse_misspelt,
)
from saliency_ros.ros.transport import large_image_environment

DEFAULTS = Path(__file__).parent.parent / "config" / "saliency.yaml"
PARAMETERS = parameter_names(DEFAULTS)
ARGUMENTS = {
    "image": ("", "The camera's topic. Default: image."),
    "detections": ("", "The detector's topic. Default: detections."),
    "instances": ("", "The topic of label images. Default: instances."),
    "camera_info": ("", "The calibration's topic. Default: beside the image."),
    "params_file": (str(DEFAULTS), "The parameters."),
    "namespace": ("", "One for each camera."),
    **dict.fromkeys(PARAMETERS, ("", "The node's parameter. Default: as in params_file.")),
    "models": ("", "Names with commas between them. Default: as in params_file."),
}


def on_exit(event, context):
    pass_on_failure("saliency_node", event.returncode, is_shutting_down=context.is_shutdown)


def start(context):
    given = context.launch_configurations
    refuse_misspelt(given, list(ARGUMENTS))
    program, *arguments = executable("saliency_node")
    node = Node(
        executable=program,
        arguments=arguments,
        exec_name="saliency_node",
        namespace=given["namespace"] or None,
        parameters=node_parameters(given, PARAMETERS),
        remappings=node_remappings(given),
        output="screen",
        on_exit=on_exit,
    )
    # Set for the whole launch, so that a camera driver started after this file gets the profile too.
    return [*(SetEnvironmentVariable(*item) for item in large_image_environment().items()), node]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
