"""Replays KITTI, or another input, through the node, writes the study's tables, and ends."""

from functools import partial

from launch.actions import DeclareLaunchArgument, ExecuteProcess, GroupAction, OpaqueFunction
from launch.logging import get_logger

from launch import LaunchDescription
from saliency_ros.errors import NodeError
from saliency_ros.ros.invocation import Invocation
from saliency_ros.ros.launching import INPUT_ARGUMENTS, replay_command

ARGUMENTS = {
    "input": ("", "A data set or a bag. Default: the downloaded KITTI, else the demo drive."),
    "out": ("", "The folder of results. Default: a new one under saliency_results."),
    "models": ("", "Names with commas between them. Default: the study's four."),
    "protocol": ("text", "text follows the paper's text, printed the rules behind its numbers."),
    "overwrite": ("false", "Whether to replace earlier results in out."),
    **INPUT_ARGUMENTS,
}


def check_status(invocation, event, _context):
    with invocation.containing_failure():
        if event.returncode:
            raise NodeError(f"replay ended with status {event.returncode}")


def start(context):
    invocation = Invocation.of(__file__, context, get_logger("kitti_eval.launch.py"))
    with invocation.containing_failure():
        command, on_exit = replay_command(invocation.arguments(ARGUMENTS)), partial(check_status, invocation)
        return [ExecuteProcess(cmd=command, name="replay", output="screen", on_exit=on_exit)]
    return []


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in ARGUMENTS.items()
    ]
    # The group keeps our defaults from a file that includes this one.
    return LaunchDescription([GroupAction([*arguments, OpaqueFunction(function=start)])])
