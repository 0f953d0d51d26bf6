"""Statuses as /diagnostics."""

from collections.abc import Iterable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from saliency_ros.live.health import Code, Status

TOPIC = "/diagnostics"
_CODE_KEY = "code"


def code_of(status: DiagnosticStatus) -> Code:
    """Return the code of a status that our node published."""
    return next(Code(pair.value) for pair in status.values if pair.key == _CODE_KEY)


class Diagnostics:
    """Publishes statuses under the node's full name, so that two cameras stay apart."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, TOPIC, 10)

    def publish(self, statuses: Iterable[Status]) -> None:
        """Send one array."""
        name = self._node.get_fully_qualified_name().lstrip("/")
        message = DiagnosticArray()
        message.header.stamp = self._node.get_clock().now().to_msg()
        message.status = [
            DiagnosticStatus(
                level=bytes([status.level]),
                name=f"{name}: {status.part}",
                message=status.message,
                hardware_id=name,
                values=[
                    KeyValue(key=key, value=str(value))
                    for key, value in (status.values | {_CODE_KEY: status.code.value}).items()
                ],
            )
            for status in statuses
        ]
        self._publisher.publish(message)
