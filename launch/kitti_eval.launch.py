"""Replays KITTI, or another input, through the node, writes the study's tables, and ends."""

from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction

from launch import LaunchDescription
from saliency_ros.ros.launching import INPUT_ARGUMENTS, pass_on_failure, replay_command

ARGUMENTS = {
    "input": ("", "A data set or a bag. Default: the downloaded KITTI, else the demo drive."),
    "out": ("", "The folder of results. Default: a new one under saliency_results."),
    "models": ("", "Names with commas between them. Default: the study's four."),
    "protocol": ("text", "text follows the paper's text, printed the rules behind its numbers."),
    "overwrite": ("false", "Whether to replace earlier results in out."),
    **INPUT_ARGUMENTS,
}


def on_exit(event, _context):
    pass_on_failure("replay", event.returncode, is_shutting_down=False)


def start(context):
    command = replay_command(context.launch_configurations)
    return [ExecuteProcess(cmd=command, name="replay", output="screen", on_exit=on_exit)]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
