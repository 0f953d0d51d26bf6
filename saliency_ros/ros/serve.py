"""Runs the node."""

from collections.abc import Callable, Sequence

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from saliency_ros.errors import SettingError
from saliency_ros.ros.node import SaliencyNode


def serve(arguments: Sequence[str], should_stop: Callable[[], bool]) -> None:
    """Spin until `should_stop`. rclpy's signal handlers are off, because a second signal would abort them."""
    try:
        rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise SettingError(f"ROS does not start with these arguments: {error}") from error
    try:
        node = SaliencyNode()
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        try:
            while not should_stop():
                executor.spin_once(timeout_sec=0.1)
        finally:
            executor.shutdown()
            node.destroy_node()
    finally:
        rclpy.shutdown()
